//! Valid modules that glslang doesn't write, and other compilers do.

use super::{covered, run};
use crate::gpu::Job;
use glfit::Source;

/// A fragment shader that starts with the four `uint`s `%a` to `%d`, and must end by defining `%result`.
pub fn assemble(constants: &str, code: &str, functions: &str) -> Vec<u8> {
    let numbers = String::from_iter((0..5).map(|n| format!("%u{n} = OpConstant %uint {n}\n")));
    let text = format!(
        r#"OpCapability Shader
        %std = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %out
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %out Location 0
        OpDecorate %Data Block
        OpMemberDecorate %Data 0 Offset 0
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %uvec4 = OpTypeVector %uint 4
        %Data = OpTypeStruct %uvec4
        %pData = OpTypePointer Uniform %Data
        %pOut = OpTypePointer Output %uvec4
        %Main = OpTypeFunction %void
        %data = OpVariable %pData Uniform
        %out = OpVariable %pOut Output
        {numbers} {constants}
        %main = OpFunction %void None %Main
        %entry = OpLabel
        %all = OpLoad %Data %data
        %a = OpCompositeExtract %uint %all 0 0
        %b = OpCompositeExtract %uint %all 0 1
        %c = OpCompositeExtract %uint %all 0 2
        %d = OpCompositeExtract %uint %all 0 3
        {code}
        OpStore %out %result
        OpReturn
        OpFunctionEnd
        {functions}"#
    );
    run("spirv-as", &["--target-env", "vulkan1.1"], "spvasm", text.as_bytes())
}

/// `code` must define the `uint`s `%x`, `%y`, `%z` and `%w`.
#[track_caller]
fn check(constants: &str, code: &str, functions: &str, data: [i32; 4], expected: [i32; 4]) {
    let module =
        assemble(constants, &format!("{code}\n%result = OpCompositeConstruct %uvec4 %x %y %z %w"), functions);
    let job = covered(Job::of(vec![Source::spirv(module)])).data(data.map(i32::cast_unsigned));
    job.draws(&[expected.map(i32::cast_unsigned)]);
}

#[test]
fn the_instruction_decides_the_signedness() {
    let code = "%x = OpSDiv %uint %a %b  %y = OpShiftRightArithmetic %uint %a %u1
        %z = OpSRem %uint %a %b  %w = OpExtInst %uint %std SMin %a %b";
    check("", code, "", [-8, 3, 0, 0], [-2, -4, -2, -8]);
    let code = "%s = OpBitcast %int %a  %t = OpBitcast %int %b
        %x = OpShiftRightLogical %uint %s %c  %y = OpExtInst %uint %std UMin %s %t
        %less = OpULessThan %bool %s %t  %z = OpSelect %uint %less %u1 %u2
        %f = OpConvertSToF %float %a  %w = OpConvertFToS %uint %f";
    check("", code, "", [-8, 3, 28, 0], [15, 3, 2, -8]);
}

#[test]
fn comparisons_and_minima_heed_a_nan() {
    let code = "%nan = OpBitcast %float %a  %one = OpBitcast %float %b
        %p = OpFOrdNotEqual %bool %nan %one  %x = OpSelect %uint %p %u1 %u0
        %q = OpFUnordLessThan %bool %nan %one  %y = OpSelect %uint %q %u1 %u0
        %r = OpFUnordEqual %bool %one %nan  %z = OpSelect %uint %r %u1 %u0
        %m = OpExtInst %float %std NMax %nan %one  %w = OpConvertFToU %uint %m";
    check("", code, "", [0x7fc0_0000, 0x3f80_0000, 0, 0], [0, 1, 1, 1]);
}

#[test]
fn a_case_leaves_the_loop_around_its_switch() {
    let code = "OpBranch %head
        %head = OpLabel  %i = OpPhi %uint %u0 %entry %next %more  OpLoopMerge %done %more None  OpBranch %body
        %body = OpLabel  %square = OpIMul %uint %i %i  %key = OpIAdd %uint %i %a
            OpSelectionMerge %after None  OpSwitch %key %after 13 %done 11 %more 12 %case
        %case = OpLabel  OpBranch %after
        %after = OpLabel  OpBranch %more
        %more = OpLabel  %next = OpIAdd %uint %i %u1  %go = OpULessThan %bool %next %b  OpBranchConditional %go %head %done
        %done = OpLabel  %x = OpPhi %uint %u1 %body %u2 %more
        %y = OpCopyObject %uint %i  %z = OpCopyObject %uint %square  %w = OpCopyObject %uint %key";
    check("", code, "", [10, 9, 0, 0], [1, 3, 9, 13]);
    check("", code, "", [0, 3, 0, 0], [2, 2, 4, 2]);
}

#[test]
fn a_loop_of_one_block_swaps_its_phis() {
    let code = "OpBranch %head
        %head = OpLabel
        %x = OpPhi %uint %a %entry %y %head  %y = OpPhi %uint %b %entry %x %head  %z = OpPhi %uint %u0 %entry %w %head
        %w = OpIAdd %uint %z %u1  %go = OpULessThan %bool %w %c
        OpLoopMerge %done %head None  OpBranchConditional %go %head %done
        %done = OpLabel";
    check("", code, "", [5, 6, 4, 0], [6, 5, 3, 4]);
}

#[test]
fn a_pointer_to_a_global_is_no_copy() {
    let constants = "%pPrivate = OpTypePointer Private %uint  %g = OpVariable %pPrivate Private %u1
        %Poke = OpTypeFunction %uint %pPrivate %uint";
    let poke = "%poke = OpFunction %uint None %Poke  %p = OpFunctionParameter %pPrivate  %v = OpFunctionParameter %uint
        %start = OpLabel  OpStore %p %v  %seen = OpLoad %uint %g  OpReturnValue %seen  OpFunctionEnd";
    let code = "%x = OpLoad %uint %g  %y = OpFunctionCall %uint %poke %g %a  %z = OpFunctionCall %uint %poke %g %b  %w = OpLoad %uint %g";
    check(constants, code, poke, [7, 8, 0, 0], [1, 7, 8, 8]);
}
