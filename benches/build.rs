//! Links the system's glslang and SPIRV-Cross.

fn main() {
    println!("cargo::rerun-if-changed=src/peer.cpp");
    cc::Build::new().cpp(true).std("c++17").file("src/peer.cpp").compile("peer");
    let libraries = "glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler \
        OSDependent SPIRV-Tools-opt SPIRV-Tools spirv-cross-glsl spirv-cross-core stdc++";
    for library in libraries.split(' ') {
        println!("cargo::rustc-link-lib={library}");
    }
}
