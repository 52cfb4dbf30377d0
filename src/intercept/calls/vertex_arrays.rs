//! The calls on vertex arrays.

use super::state::dirty;
use super::{Forward, names};
use crate::caps::Limit;
use crate::intercept::context::Context;
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::watch::STATE;
use crate::runtime::store::key::{DirtyGroup, VERTEX_ARRAY};
use crate::runtime::store::names::{Container, Slot};

handlers! {
    (cx, next, forward)

    [glBindVertexArray glBindVertexArrayAPPLE] (array,), STATE => { forward(); cx.cache().bind(VERTEX_ARRAY, array) };
    [glDeleteVertexArrays] (count, arrays), STATE => {
        let arrays = Vec::from_iter(slice(arrays, count).iter().copied().filter(|it| !cx.is_sentinel_array(*it)));
        next((count.min(arrays.len() as i32), arrays.as_ptr()));
        cx.cache().forget_all();
        let attachments = &mut *cx.store().attachments.borrow_mut();
        arrays.iter().filter(|array| **array != 0).for_each(|array| _ = attachments.remove(&Container::VertexArray(*array)));
    };

    [
        glEnableVertexAttribArray glDisableVertexAttribArray glEnableVertexArrayAttrib glDisableVertexArrayAttrib
        glEnableVertexArrayAttribEXT glDisableVertexArrayAttribEXT glEnableVertexArrayEXT glDisableVertexArrayEXT
        glVertexAttribDivisor glVertexBindingDivisor glVertexArrayBindingDivisor glVertexArrayVertexAttribDivisorEXT
        glVertexArrayVertexBindingDivisorEXT glVertexAttribBinding glVertexArrayAttribBinding
        glVertexArrayVertexAttribBindingEXT glVertexAttribFormat glVertexAttribIFormat glVertexAttribLFormat
        glVertexArrayAttribFormat glVertexArrayAttribIFormat glVertexArrayAttribLFormat glVertexArrayVertexAttribFormatEXT
        glVertexArrayVertexAttribIFormatEXT glVertexArrayVertexAttribLFormatEXT glVertexAttribFormatNV
        glVertexAttribIFormatNV glVertexAttribLFormatNV glVertexAttribPointerNV glVertexAttribArrayObjectATI
    ] _, STATE => dirty(cx, DirtyGroup::Vertices, forward);

    [glVertexAttribPointer glVertexAttribIPointer glVertexAttribLPointer glBindVertexBuffer] (index, ..),
        STATE => attach(cx, None, index, 1, forward);
    [glBindVertexBuffers] (first, count, ..), STATE => attach(cx, None, first, count, forward);
    [glVertexArrayVertexBuffer glVertexArrayBindVertexBufferEXT] (array, index, ..), STATE => attach(cx, Some(array), index, 1, forward);
    [glVertexArrayVertexBuffers] (array, first, count, ..), STATE => attach(cx, Some(array), first, count, forward);
    [glVertexArrayVertexAttribOffsetEXT glVertexArrayVertexAttribIOffsetEXT glVertexArrayVertexAttribLOffsetEXT]
        (array, _, index, ..), STATE => attach(cx, Some(array), index, 1, forward);
    [glVertexArrayElementBuffer] (array, _), STATE => {
        dirty(cx, DirtyGroup::Vertices, forward);
        names::attach(cx, || Container::VertexArray(array), [Slot::ElementBuffer])
    };
}

/// Makes a call that gives buffers to `count` binding points of `array`, or of the bound one.
fn attach(cx: &Context, array: Option<u32>, first: u32, count: i32, forward: Forward) {
    dirty(cx, DirtyGroup::Vertices, forward);
    let points = (first..cx.probed.limit(Limit::MaxVertexAttribs) as u32).take(count.max(0) as usize);
    names::attach(
        cx,
        || Container::VertexArray(array.unwrap_or_else(|| cx.word(VERTEX_ARRAY))),
        points.map(Slot::VertexBuffer),
    );
}
