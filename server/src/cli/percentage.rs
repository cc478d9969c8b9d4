//! Formats the scores in reports.

/// Formats `fraction` as a percentage with two decimals. A value below 1 never rounds to 100%.
pub fn format_percentage(fraction: f64) -> String {
    if fraction >= 1.0 { "100%".into() } else { format!("{:.2}%", (100.0 * fraction).min(99.99)) }
}
