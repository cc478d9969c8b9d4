//! Formats counts and probabilities for messages.

/// Formats `number` with commas as thousands separators.
pub fn format_count(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", format_count(number / 1000), number % 1000),
    }
}

/// Formats `number` followed by `noun`, which takes a regular plural unless `number` is 1.
pub fn format_quantity(number: usize, noun: &str) -> String {
    let suffix = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{suffix}", format_count(number))
}

/// Formats `probability`, from 0 to 1, as a whole percentage. Only 1 is formatted as 100%.
pub fn format_probability(probability: f32) -> String {
    let rounded = (100.0 * probability).round();
    format!("{}%", if probability < 1.0 { rounded.min(99.0) } else { 100.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_have_separators_and_regular_plurals() {
        assert_eq!(format_quantity(1_040_003, "rule"), "1,040,003 rules");
        assert_eq!(format_quantity(1, "class"), "1 class");
        assert_eq!(format_quantity(2, "class"), "2 classes");
    }

    #[test]
    fn only_probability_one_is_100_percent() {
        let formatted = [0.0, 0.666, 0.9999, 1.0].map(format_probability);
        assert_eq!(formatted, ["0%", "67%", "99%", "100%"]);
    }
}
