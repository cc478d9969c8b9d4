//! Continues the pattern of the sentence IDs of a file.

/// An endless sequence of IDs that differ in one number.
#[derive(Clone, Debug)]
pub(super) struct IdSequence {
    prefix: String,
    suffix: String,
    /// The minimum number of digits.
    width: usize,
    last_number: u128,
}

impl IdSequence {
    /// Continues the last number in `pattern`, after the highest one that `used_ids` have in the
    /// same context. A `pattern` without a number gets one after a hyphen.
    pub fn new(pattern: &str, used_ids: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let is_digit = |character: char| character.is_ascii_digit();
        let (stem, suffix) =
            pattern.split_at(pattern.trim_end_matches(|other| !is_digit(other)).len());
        let (prefix, digits) = stem.split_at(stem.trim_end_matches(is_digit).len());
        let (prefix, suffix, width) = match digits.parse::<u64>() {
            Ok(_) if digits.starts_with('0') => (prefix.into(), suffix, digits.len()),
            Ok(_) => (prefix.into(), suffix, 1),
            Err(_) => (format!("{pattern}-"), "", 1),
        };
        let read_number =
            |id: &str| id.strip_prefix(&prefix)?.strip_suffix(suffix)?.parse::<u64>().ok();
        let last_number =
            used_ids.filter_map(|id| read_number(id.as_ref())).max().unwrap_or(0).into();
        Self { prefix, suffix: suffix.into(), width, last_number }
    }

    /// Returns the next ID.
    pub fn create_id(&mut self) -> String {
        self.last_number += 1;
        let Self { prefix, suffix, width, last_number } = &*self;
        format!("{prefix}{last_number:0width$}{suffix}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_id_follows_the_highest_one_with_the_same_pattern() {
        for (used_ids, expected) in [
            (&["web-140302-0009"][..], "web-140302-0010"),
            (&["1210.SAGA,.9", "1210.SAGA,.41", "1250.SAGA,.77"], "1210.SAGA,.42"),
            (&["s3a", "s8b"], "s4a"),
            (&["intro", "intro-1"], "intro-2"),
            (&["99999999999999999999999"], "99999999999999999999999-1"),
        ] {
            assert_eq!(
                IdSequence::new(used_ids[0], used_ids.iter().copied()).create_id(),
                expected
            );
        }
    }
}
