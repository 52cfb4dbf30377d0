//! The calls that draw or clear.

entries! {
    (cx, next, forward)

    [glDrawArrays glDrawArraysEXT] (mode: u32, first: i32, count: i32),
        POLYFILLING.is_up() => cx.draw(arrays(mode, &[]), numbers(first, count), forward);
    [
        glDrawArraysInstanced glDrawArraysInstancedARB glDrawArraysInstancedEXT glDrawArraysInstancedANGLE
        glDrawArraysInstancedNV
    ] (mode: u32, first: i32, count: i32, instances: i32),
        POLYFILLING.is_up() => cx.draw(arrays(mode, &[]), numbers(first, count).instances(instances, 0), forward);
    [glDrawElements] (mode: u32, count: i32, ty: u32, indices: isize),
        POLYFILLING.is_up() => cx.draw(elements(mode, ty, &[]), numbers(indices, count), forward);
    [glDrawRangeElements glDrawRangeElementsEXT] (mode: u32, start: u32, end: u32, count: i32, ty: u32, indices: isize),
        POLYFILLING.is_up() => cx.draw(elements(mode, ty, &[]), numbers(indices, count).within(start, end), forward);
    [
        glDrawElementsInstanced glDrawElementsInstancedARB glDrawElementsInstancedEXT glDrawElementsInstancedANGLE
        glDrawElementsInstancedNV
    ] (mode: u32, count: i32, ty: u32, indices: isize, instances: i32),
        POLYFILLING.is_up()
        => cx.draw(elements(mode, ty, &[]), numbers(indices, count).instances(instances, 0), forward);

    supplied [glDrawElementsBaseVertex glDrawElementsBaseVertexOES glDrawElementsBaseVertexEXT]
        (mode: u32, count: i32, ty: u32, indices: isize, base: i32),
        may_divert() => cx.draw(elements(mode, ty, &[BaseVertex]), numbers(indices, count).base_vertex(base), forward);
    supplied [glDrawRangeElementsBaseVertex glDrawRangeElementsBaseVertexOES glDrawRangeElementsBaseVertexEXT]
        (mode: u32, start: u32, end: u32, count: i32, ty: u32, indices: isize, base: i32),
        may_divert() => {
            let numbers = numbers(indices, count).within(start, end).base_vertex(base);
            cx.draw(elements(mode, ty, &[BaseVertex]), numbers, forward)
        };
    supplied [
        glDrawElementsInstancedBaseVertex glDrawElementsInstancedBaseVertexOES glDrawElementsInstancedBaseVertexEXT
    ] (mode: u32, count: i32, ty: u32, indices: isize, instances: i32, base: i32),
        may_divert() => {
            let numbers = numbers(indices, count).instances(instances, 0).base_vertex(base);
            cx.draw(elements(mode, ty, &[BaseVertex]), numbers, forward)
        };
    supplied [glDrawArraysInstancedBaseInstance glDrawArraysInstancedBaseInstanceEXT]
        (mode: u32, first: i32, count: i32, instances: i32, first_instance: u32),
        may_divert()
        => cx.draw(arrays(mode, &[BaseInstance]), numbers(first, count).instances(instances, first_instance), forward);
    supplied [glDrawElementsInstancedBaseInstance glDrawElementsInstancedBaseInstanceEXT]
        (mode: u32, count: i32, ty: u32, indices: isize, instances: i32, first_instance: u32),
        may_divert() => {
            let numbers = numbers(indices, count).instances(instances, first_instance);
            cx.draw(elements(mode, ty, &[BaseInstance]), numbers, forward)
        };
    supplied [glDrawElementsInstancedBaseVertexBaseInstance glDrawElementsInstancedBaseVertexBaseInstanceEXT]
        (mode: u32, count: i32, ty: u32, indices: isize, instances: i32, base: i32, first_instance: u32),
        may_divert() => {
            let numbers = numbers(indices, count).instances(instances, first_instance).base_vertex(base);
            cx.draw(elements(mode, ty, &[BaseVertex, BaseInstance]), numbers, forward)
        };

    supplied [glMultiDrawArrays glMultiDrawArraysEXT] (mode: u32, firsts: *const i32, counts: *const i32, draws: i32),
        may_divert() => {
            let each = zip(slice(firsts, draws), slice(counts, draws)).map(|(first, count)| numbers(*first, *count));
            cx.multi_draw(arrays(mode, &[MultiDraw]), draws, each, forward)
        };
    supplied [glMultiDrawElements glMultiDrawElementsEXT]
        (mode: u32, counts: *const i32, ty: u32, indices: *const isize, draws: i32),
        may_divert() => {
            let each = zip(slice(indices, draws), slice(counts, draws)).map(|(at, count)| numbers(*at, *count));
            cx.multi_draw(elements(mode, ty, &[MultiDraw]), draws, each, forward)
        };
    supplied [glMultiDrawElementsBaseVertex glMultiDrawElementsBaseVertexEXT]
        (mode: u32, counts: *const i32, ty: u32, indices: *const isize, draws: i32, bases: *const i32),
        may_divert() => {
            let each = zip(slice(indices, draws), slice(counts, draws)).map(|(at, count)| numbers(*at, *count));
            let each = each.zip(slice(bases, draws)).map(|(numbers, base)| numbers.base_vertex(*base));
            cx.multi_draw(elements(mode, ty, &[MultiDraw, BaseVertex]), draws, each, forward)
        };

    // An indirect command has a first instance.
    [glDrawArraysIndirect] (mode: u32, offset: usize),
        may_divert() => cx.draw_indirect(arrays(mode, &[BaseInstance]), offset, 1, 0, forward);
    [glDrawElementsIndirect] (mode: u32, ty: u32, offset: usize),
        may_divert() => cx.draw_indirect(elements(mode, ty, &[BaseInstance]), offset, 1, 0, forward);
    supplied [glMultiDrawArraysIndirect glMultiDrawArraysIndirectEXT glMultiDrawArraysIndirectAMD]
        (mode: u32, offset: usize, count: i32, stride: i32),
        may_divert() => cx.draw_indirect(arrays(mode, &[MultiDrawIndirect, BaseInstance]), offset, count, stride, forward);
    supplied [glMultiDrawElementsIndirect glMultiDrawElementsIndirectEXT glMultiDrawElementsIndirectAMD]
        (mode: u32, ty: u32, offset: usize, count: i32, stride: i32),
        may_divert()
        => cx.draw_indirect(elements(mode, ty, &[MultiDrawIndirect, BaseInstance]), offset, count, stride, forward);
    [glMultiDrawArraysIndirectCount glMultiDrawArraysIndirectCountARB]
        (mode: u32, offset: usize, count_at: isize, most: i32, stride: i32),
        POLYFILLING.is_up() => cx.draw_indirect_count(arrays(mode, &[]), offset, (count_at, most), stride, forward);
    [glMultiDrawElementsIndirectCount glMultiDrawElementsIndirectCountARB]
        (mode: u32, ty: u32, offset: usize, count_at: isize, most: i32, stride: i32),
        POLYFILLING.is_up() => cx.draw_indirect_count(elements(mode, ty, &[]), offset, (count_at, most), stride, forward);

    [glDispatchCompute] (x: u32, y: u32, z: u32), POLYFILLING.is_up() => cx.dispatch(forward);
    [glDispatchComputeIndirect] (offset: isize), POLYFILLING.is_up() => cx.dispatch(forward);

    [glDrawTransformFeedback] (mode: u32, feedback: u32), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glDrawTransformFeedbackStream glDrawTransformFeedbackInstanced] (mode: u32, feedback: u32, number: u32),
        POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glDrawTransformFeedbackStreamInstanced] (mode: u32, feedback: u32, stream: u32, instances: i32),
        POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glBegin] (mode: u32), POLYFILLING.is_up() => cx.begin(forward);
    [glEnd] (), POLYFILLING.is_up() => { forward(); cx.end() };
    [glRectf] (left: f32, bottom: f32, right: f32, top: f32), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glRectd] (left: f64, bottom: f64, right: f64, top: f64), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glRecti] (left: i32, bottom: i32, right: i32, top: i32), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glRects] (left: i16, bottom: i16, right: i16, top: i16), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glRectfv glRectdv glRectiv glRectsv] (corner: *const c_void, other: *const c_void),
        POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glEvalMesh1] (mode: u32, first: i32, last: i32), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glEvalMesh2] (mode: u32, left: i32, right: i32, bottom: i32, top: i32), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glDrawPixels] (width: i32, height: i32, format: u32, ty: u32, pixels: *const c_void),
        POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glCopyPixels] (x: i32, y: i32, width: i32, height: i32, ty: u32), POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glBitmap] (width: i32, height: i32, x: f32, y: f32, right: f32, up: f32, bits: *const c_void),
        POLYFILLING.is_up() => cx.draw_unseen(forward);
    [glNewList] (list: u32, mode: u32), true => cx.new_list(list, forward);
    [glEndList] (), true => { forward(); cx.end_list() };
    [glCallList] (list: u32), is_following() => cx.call_lists(forward);
    [glCallLists] (count: i32, ty: u32, lists: *const c_void), is_following() => cx.call_lists(forward);

    [glClear] (mask: u32), HAS_VIEWS.is_up() => cx.clear(forward);
    [glClearBufferfv glClearBufferiv glClearBufferuiv] (buffer: u32, index: i32, value: *const c_void),
        HAS_VIEWS.is_up() => cx.clear(forward);
    [glClearBufferfi] (buffer: u32, index: i32, depth: f32, stencil: i32), HAS_VIEWS.is_up() => cx.clear(forward);
    [glClearNamedFramebufferfv glClearNamedFramebufferiv glClearNamedFramebufferuiv]
        (framebuffer: u32, buffer: u32, index: i32, value: *const c_void),
        HAS_VIEWS.is_up() => cx.clear_named(framebuffer, |framebuffer| next(framebuffer, buffer, index, value));
    [glClearNamedFramebufferfi] (framebuffer: u32, buffer: u32, index: i32, depth: f32, stencil: i32),
        HAS_VIEWS.is_up() => cx.clear_named(framebuffer, |framebuffer| next(framebuffer, buffer, index, depth, stencil));
    supplied [glFramebufferFetchBarrierEXT] (), true => cx.shim.fetch_barrier();
}
