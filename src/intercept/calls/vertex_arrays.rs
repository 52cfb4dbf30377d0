//! The calls on vertex arrays.

use super::es31::vertex_bindings::{self, Call};
use super::state::dirty;
use super::{Forward, names, wide_attributes};
use crate::caps::Limit;
use crate::intercept::context::Context;
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::watch::STATE;
use crate::runtime::AttributeKind;
use crate::runtime::store::key::{DirtyGroup, VERTEX_ARRAY};
use crate::runtime::store::names::{Container, Slot};

handlers! {
    (cx, next, forward)

    [glBindVertexArray glBindVertexArrayAPPLE] (array,), STATE => { forward(); cx.cache().bind(VERTEX_ARRAY, array) };
    [glDeleteVertexArrays] (count, arrays), STATE => {
        let arrays = Vec::from_iter(slice(arrays, count).iter().copied().filter(|it| !cx.is_sentinel_array(*it)));
        next((count.min(arrays.len() as i32), arrays.as_ptr()));
        cx.cache().forget_all();
        arrays.iter().for_each(|array| _ = cx.vertex_bindings.borrow_mut().remove(array));
        cx.double_arrays.borrow_mut().retain(|(array, _), _| *array == 0 || !arrays.contains(array));
        let attachments = &mut *cx.store().attachments.borrow_mut();
        arrays.iter().filter(|array| **array != 0).for_each(|array| _ = attachments.remove(&Container::VertexArray(*array)));
    };

    [
        glEnableVertexAttribArray glDisableVertexAttribArray glEnableVertexArrayAttrib glDisableVertexArrayAttrib
        glEnableVertexArrayAttribEXT glDisableVertexArrayAttribEXT glEnableVertexArrayEXT glDisableVertexArrayEXT
        glVertexArrayBindingDivisor glVertexArrayVertexAttribDivisorEXT
        glVertexArrayVertexBindingDivisorEXT glVertexArrayAttribBinding
        glVertexArrayVertexAttribBindingEXT
        glVertexArrayAttribFormat glVertexArrayAttribIFormat glVertexArrayVertexAttribFormatEXT
        glVertexArrayVertexAttribIFormatEXT glVertexArrayVertexAttribLFormatEXT glVertexAttribFormatNV
        glVertexAttribIFormatNV glVertexAttribLFormatNV glVertexAttribPointerNV glVertexAttribArrayObjectATI
    ] _, STATE => dirty(cx, DirtyGroup::Vertices, forward);

    [glVertexAttribFormat] (attribute, size, ty, is_normalized, relative_offset),
        STATE => rearrange(cx, Call::Format { attribute, size, ty, kind: kind_of(is_normalized), relative_offset }, forward);
    [glVertexAttribIFormat] (attribute, size, ty, relative_offset),
        STATE => rearrange(cx, Call::Format { attribute, size, ty, kind: AttributeKind::Integer, relative_offset }, forward);
    [glVertexAttribBinding] (attribute, binding), STATE => rearrange(cx, Call::Binding { attribute, binding }, forward);
    [glVertexBindingDivisor] (binding, divisor), STATE => rearrange(cx, Call::Divisor { binding, divisor }, forward);
    [glBindVertexBuffer] (binding, buffer, offset, stride),
        STATE => vertex_bindings::make(cx, Call::Buffer { binding, buffer, offset, stride }, &|| attach(cx, None, binding, 1, forward));
    [glVertexAttribDivisor] (index, divisor), STATE => {
        dirty(cx, DirtyGroup::Vertices, forward);
        vertex_bindings::follow_divisor(cx, index, divisor)
    };
    [glVertexAttribPointer] (index, size, ty, is_normalized, stride, pointer), STATE => {
        attach(cx, None, index, 1, forward);
        wide_attributes::forget(cx, index);
        vertex_bindings::follow_pointer(cx, index, (size, ty, kind_of(is_normalized)), stride, pointer as usize)
    };
    [glVertexAttribIPointer] (index, size, ty, stride, pointer), STATE => {
        attach(cx, None, index, 1, forward);
        wide_attributes::forget(cx, index);
        vertex_bindings::follow_pointer(cx, index, (size, ty, AttributeKind::Integer), stride, pointer as usize)
    };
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

fn kind_of(is_normalized: u8) -> AttributeKind {
    if is_normalized != 0 { AttributeKind::Normalized } else { AttributeKind::Float }
}

fn rearrange(cx: &Context, call: Call, forward: Forward) {
    if let Call::Format { attribute, .. } = call {
        wide_attributes::forget(cx, attribute);
    }
    vertex_bindings::make(cx, call, &|| dirty(cx, DirtyGroup::Vertices, forward));
}

/// Makes a call that gives buffers to `count` binding points of `array`, or of the bound one.
pub(super) fn attach(cx: &Context, array: Option<u32>, first: u32, count: i32, forward: Forward) {
    dirty(cx, DirtyGroup::Vertices, forward);
    let points = (first..cx.probed.limit(Limit::MaxVertexAttribs) as u32).take(count.max(0) as usize);
    names::attach(
        cx,
        || Container::VertexArray(array.unwrap_or_else(|| cx.word(VERTEX_ARRAY))),
        points.map(Slot::VertexBuffer),
    );
}
