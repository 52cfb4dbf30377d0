// GLSL to GLSL through glslang and SPIRV-Cross, doing as little as they can: no optimiser, no validation.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv_cross/spirv_glsl.hpp>

// Returns the length of the output, or 0 if the shader is refused.
extern "C" size_t peer_translate(const char *text, bool is_vertex, bool to_es) {
    static const bool is_ready = glslang::InitializeProcess();
    const EShLanguage stage = is_vertex ? EShLangVertex : EShLangFragment;
    glslang::TShader shader(stage);
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientOpenGL, 100);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    if (!is_ready || !shader.parse(GetDefaultResources(), 330, false, EShMsgSpvRules)) {
        return 0;
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(EShMsgSpvRules) || !program.mapIO()) {
        return 0;
    }
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    try {
        spirv_cross::CompilerGLSL compiler(std::move(words));
        spirv_cross::CompilerGLSL::Options options;
        options.version = to_es ? 300 : 330;
        options.es = to_es;
        options.enable_420pack_extension = false;
        compiler.set_common_options(options);
        return compiler.compile().size();
    } catch (const spirv_cross::CompilerError &) {
        return 0;
    }
}
