//! Loops, switches, calls and phis, as glslang writes them and as spirv-opt leaves them.

use super::{compile, fragment_forms};
use crate::target;
use glfit::{Options, Source};

const NUMBERS: &str = "layout(binding = 0) uniform Numbers { ivec4 n; };";

#[test]
fn loops_with_every_way_out() {
    let glsl = format!(
        "{NUMBERS}
        int search(int limit) {{
            for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++) {{
                if (j > i) break;
                if (i * j > limit) return 10 * i + j;
            }}
            return -1;
        }}
        void main() {{
            int a = 0, b = 1, odd = 0, steps = 0, k = 0;
            for (int i = 0; i < n.x; i++) {{ int sum = a + b; a = b; b = sum; }}
            for (int i = 0; i < n.x; i += i > 3 && n.y > 0 ? 3 : 1) {{ if ((i & 1) == 0) continue; odd += i; }}
            do {{ if (++k == 2) continue; steps += k; }} while (k < n.z || k == 4);
            result = uvec4(a, odd, steps, search(n.x));
        }}"
    );
    fragment_forms(&glsl)
        .for_each(|job| job.data([10, 1, 4, 0]).draws(&[[55, 1 + 3 + 7, 1 + 3 + 4 + 5, 43]]));
}

#[test]
fn values_that_swap_in_a_loop() {
    let glsl = format!(
        "{NUMBERS} void main() {{
            int a = n.y, b = n.z, c = n.w, last = 0;
            for (int i = 0; i < n.x; i++) {{ last = a; a = b; b = c; c = last; }}
            result = uvec4(a, b, c, last);
        }}"
    );
    fragment_forms(&glsl).for_each(|job| job.data([4, 1, 2, 3]).draws(&[[2, 3, 1, 1]]));
}

#[test]
fn cases_fall_through_and_leave_loops() {
    let glsl = format!(
        "{NUMBERS}
        int sum(int k) {{
            int r = 0;
            switch (k) {{ case -1: r += 1; case 1: case 7: r += 2; default: r += 4; case 5: r += 8; break; case 6: return 99; }}
            return r;
        }}
        void main() {{
            int r = 0;
            for (int i = 0; i < 5; i++) {{ switch (i + n.w) {{ case 1: continue; case 2: if (r > 0) break; r = 50; default: r += 10; }} r++; }}
            result = uvec4(sum(n.x), sum(n.y), sum(n.z) + sum(n.z + 1), r);
        }}"
    );
    fragment_forms(&glsl).for_each(|job| job.data([-1i32 as u32, 3, 5, 0]).draws(&[[15, 12, 107, 34]]));
}

#[test]
fn a_value_is_read_before_it_is_overwritten() {
    let glsl = format!(
        "{NUMBERS} int g;
        int bump() {{ return ++g; }}
        void swap(inout int a, inout int b) {{ int t = a; a = b; b = t; }}
        void main() {{
            g = n.x;
            int v[2] = int[](n.y, n.z), i = n.w, first = g + bump() * 100;
            swap(v[i], v[1]);
            result = uvec4(first, v[i++] + i, v[i], g);
        }}"
    );
    // GLSL leaves the order of operands open, which a module has settled.
    fragment_forms(&glsl).take(2).for_each(|job| job.data([1, 20, 30, 0]).draws(&[[201, 31, 20, 2]]));
}

#[test]
fn a_long_chain_of_else_if_is_flat() {
    let chain =
        String::from_iter((0..300).map(|k| format!("if (n.x == {k}) result = uvec4({k} * 2); else ")));
    let module = compile(
        "frag",
        &format!(
            "{NUMBERS} layout(location = 0) out uvec4 result; void main() {{ {chain} result = uvec4(1); }}"
        ),
    );
    let translation =
        glfit::translate(&[Source::spirv(module)], &target("gl3.3"), &Options::default()).unwrap();
    let branches = translation.shaders[0]
        .text
        .lines()
        .filter_map(|line| line.strip_prefix("    } else if (")?.rsplit_once(" == "));
    assert!(branches.map(|(_, number)| number.to_owned()).eq((1..300).map(|k| format!("{k}) {{"))));
}

#[test]
fn a_table_is_written_once_and_never_copied() {
    let glsl = "layout(location = 0) flat in int i; layout(location = 0) out float o;
        const float T[3] = float[](1.25, 2.5, 3.75);
        void main() { o = T[i]; if (i > 0) o += T[i - 1]; }";
    let translation =
        glfit::translate(&[Source::spirv(compile("frag", glsl))], &target("gl3.3"), &Options::default());
    let text = &translation.unwrap().shaders[0].text;
    assert_eq!((text.matches("3.75").count(), text.matches("[3] ").count()), (1, 1), "{text}");
}

#[test]
fn a_demoted_fragment_still_helps_its_neighbours() {
    let glsl = "#extension GL_EXT_demote_to_helper_invocation : require
        void main() {
            float x = 1.0;
            if (gl_FragCoord.x < 1.0) demote;
            x += gl_FragCoord.x * 7.0;
            result = uvec4(round(dFdx(x)));
        }";
    // glfit reads `demote` only from SPIR-V.
    fragment_forms(glsl).take(2).for_each(|job| job.size(2, 1).draws(&[crate::gpu::CLEAR, [7; 4]]));
}

#[test]
fn a_variable_keeps_its_value_wherever_it_is_first_stored() {
    let glsl = "layout(binding = 0) uniform Numbers { int one; };
        int counter = 0;
        int next() { return ++counter; }
        int spend(int a, int b) { a *= 10; return a + b; }
        int swap(inout int a, int b) { int old = a; a = b; return old; }
        void main() {
            int last, sum = 0, late;
            for (int i = 0; i < 3 * one; i++) {
                if (i > 0) sum += last;
                last = i + 5;
                int own = i;
                switch (i) { case 0: late = 7; case 1: sum += 100 * late + own; }
            }
            int before = counter + 1, after = next();
            int kept = 4, order = spend(next(), next());
            result = uvec4(sum, 10 * before + after, order + spend(kept, 0) + kept, swap(counter, 9) + counter + late);
        }";
    super::fragment_forms(glsl).for_each(|job| job.data([1, 0, 0, 0]).draws(&[[1412, 11, 67, 19]]));
}
