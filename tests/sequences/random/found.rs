//! Sequences that once failed, as they were printed.

use super::Setup::*;
use super::call::{
    Call::*, Fragment::*, Indexing::*, Mode::*, Name::*, Submission::*, Switchable::*, Vertex::*,
};
use super::replay;

#[test]
#[rustfmt::skip]
fn a_pipeline_blends_with_its_fragment_programs_second_source() {
    replay(DestinationCopy, &[NewBuffer(1, Generated, 144), Attach(1, 0), Toggle(Blend, true), BlendFunc(3), NewStage(2, Attributes, Block), NewStage(3, Attributes, DualSource), UseStages(2, 3), Draw(Multi, Triangles, Arrays, 165)]);
    replay(EsTwoPass, &[Toggle(Blend, true), BlendFunc(4), NewBuffer(1, Chosen(0), 134), Attach(1, 0), NewBuffer(3, Chosen(0), 39), Attach(3, 0), NewStage(0, Attributes, DualSource), NewStage(3, Attributes, DualSource), UseStages(0, 3), Draw(Plain, Triangles, Elements, 157)]);
}
