//! The published networks that can replace the parser's default network.

use serde::{Deserialize, Serialize};

/// A published network for the action task. The other tasks always use the default network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    /// The network of Simmons and Yu: see [`SimmonsYuNetwork`](crate::SimmonsYuNetwork).
    #[serde(rename = "1990")]
    SimmonsYu,
}
