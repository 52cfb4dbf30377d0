//! Attributes, varyings and outputs: what the app sees of a program, and how the target spells it.

pub mod assign_locations;
pub mod capture_by_layout;
pub mod declare_outputs;
pub mod flatten_interface;
pub mod lower_fixed_function;
pub mod lower_outputs;
pub mod match_per_vertex;
pub mod merge_aliased_attributes;
pub mod merge_components;
pub mod move_to_link_steps;
pub mod reflect;
pub mod remove_instance_names;
pub mod settle_qualifiers;
pub mod wrap_vertex_arrays;
