//! Compute shaders on each rung, with the driver's own stage as the judge.

mod checker;
mod device;
mod functions;
mod generated;
mod generator;
mod images;
mod limits;
mod memory;
mod sampling;
mod work_groups;
