//! The SIMD kernels of a sparse network, compiled from one source for each instruction set and
//! dispatched at run time. The order of summation is the same for every instruction set.
//!
//! Every function that a kernel calls must be inlined, or it is compiled for the baseline
//! processor.

pub(super) mod backward;
pub(super) mod elementwise;
pub(super) mod forward;
