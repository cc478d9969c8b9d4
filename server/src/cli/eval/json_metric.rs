//! The schema of a precision and a recall in the JSON output.

use serde::Serialize;
use treewright_diff::MatchCounts;

#[derive(Clone, Copy, Serialize)]
pub struct JsonMetric {
    #[serde(rename = "f1")]
    pub f1: f64,
    #[serde(rename = "precision")]
    pub precision: f64,
    #[serde(rename = "recall")]
    pub recall: f64,
}

impl From<MatchCounts> for JsonMetric {
    fn from(counts: MatchCounts) -> Self {
        Self { f1: counts.f1(), precision: counts.precision(), recall: counts.recall() }
    }
}
