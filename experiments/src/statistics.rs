//! Summary statistics for table cells.

/// Returns the fraction of `outcomes` that are true.
pub fn compute_success_rate(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    let outcomes: Vec<bool> = outcomes.into_iter().collect();
    outcomes.iter().filter(|&&is_success| is_success).count() as f64 / outcomes.len() as f64
}

/// Formats the mean of `fractions` as a percentage. A mean below 1 is never rounded up to 100%.
pub fn format_mean_percentage(fractions: impl IntoIterator<Item = f64>) -> String {
    let fractions: Vec<f64> = fractions.into_iter().collect();
    match 100.0 * fractions.iter().sum::<f64>() / fractions.len() as f64 {
        100.0 => "100%".into(),
        mean @ 99.9.. => format!("{:.2}%", mean.min(99.99)),
        mean => format!("{mean:.1}%"),
    }
}

/// Formats `counts` as `median (min–max)`. A single count is shown alone, and none as a dash.
pub fn format_median_and_range(counts: impl IntoIterator<Item = usize>) -> String {
    let mut counts: Vec<usize> = counts.into_iter().collect();
    counts.sort_unstable();
    match counts[..] {
        [] => "–".into(),
        [count] => count.to_string(),
        [min, .., max] => {
            let median = counts[(counts.len() - 1) / 2].midpoint(counts[counts.len() / 2]);
            format!("{median} ({min}–{max})")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_percentage_is_100_only_if_every_fraction_is_1() {
        assert_eq!(format_mean_percentage([1.0, 0.99999]), "99.99%");
        assert_eq!(format_mean_percentage([compute_success_rate([true, true])]), "100%");
        assert_eq!(format_mean_percentage([compute_success_rate([true, false]), 0.25]), "37.5%");
    }

    #[test]
    fn median_of_an_even_count_is_the_midpoint_of_the_middle_values() {
        assert_eq!(format_median_and_range([9, 1, 4, 2]), "3 (1–9)");
    }
}
