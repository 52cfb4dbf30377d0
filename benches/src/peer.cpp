// glslang and SPIRV-Cross, doing as little as they can: no optimiser, no validation.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv_cross/spirv_glsl.hpp>

// The module of a shader, which is empty if the shader is refused.
static std::vector<uint32_t> compile(const char *text, bool is_vertex, glslang::EShClient client) {
    static const bool is_ready = glslang::InitializeProcess();
    const bool is_vulkan = client == glslang::EShClientVulkan;
    const EShLanguage stage = is_vertex ? EShLangVertex : EShLangFragment;
    const auto rules = is_vulkan ? EShMessages(EShMsgSpvRules | EShMsgVulkanRules) : EShMsgSpvRules;
    glslang::TShader shader(stage);
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, client, 100);
    shader.setEnvClient(client, is_vulkan ? glslang::EShTargetVulkan_1_0 : glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    if (is_vulkan) {
        // This gathers the plain uniforms, which Vulkan lacks, in a block.
        shader.setEnvInputVulkanRulesRelaxed();
    }
    if (!is_ready || !shader.parse(GetDefaultResources(), 330, false, rules)) {
        return {};
    }
    glslang::TProgram program;
    program.addShader(&shader);
    std::vector<uint32_t> words;
    if (program.link(rules) && program.mapIO()) {
        glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    }
    return words;
}

// Returns the length of the output, or 0 if the module is refused.
extern "C" size_t peer_cross(const uint32_t *words, size_t count, bool to_es) {
    try {
        spirv_cross::CompilerGLSL compiler(words, count);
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

// GLSL to GLSL. Returns the length of the output, or 0 if the shader is refused.
extern "C" size_t peer_translate(const char *text, bool is_vertex, bool to_es) {
    const auto words = compile(text, is_vertex, glslang::EShClientOpenGL);
    return words.empty() ? 0 : peer_cross(words.data(), words.size(), to_es);
}

// GLSL to SPIR-V for Vulkan. Returns the number of words, or 0 if the shader is refused or has no room.
extern "C" size_t peer_compile(const char *text, bool is_vertex, uint32_t *out, size_t room) {
    const auto words = compile(text, is_vertex, glslang::EShClientVulkan);
    return words.size() > room ? 0 : std::copy(words.begin(), words.end(), out) - out;
}
