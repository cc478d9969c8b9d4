//! The strings that each match of a regular expression starts with. They decide most tests of a
//! label without the engine.

use regex_syntax::hir::literal::{Extractor, Seq};
use regex_syntax::hir::{Hir, HirKind, Look};

use crate::prefilter::MAX_ALTERNATIVE_COUNT;

#[derive(Debug)]
pub(crate) struct RegexLiterals {
    /// Each match starts with one of these non-empty strings.
    pub prefixes: Vec<String>,
    /// Whether each match starts at the start of the text.
    pub is_anchored: bool,
    completeness: Completeness,
}

/// What a prefix at the start of a text implies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Completeness {
    /// The engine must decide.
    Partial,
    /// The text matches, as for `^NP`.
    Prefix,
    /// The text matches if nothing follows, as for `^(NP|VP)$`.
    WholeText,
}

impl RegexLiterals {
    /// Returns the literals of `source`, unless it has lookaround, a backreference, a counted
    /// repetition, or too many literals.
    pub fn extract(source: &str) -> Option<Self> {
        // The engine reads a misplaced count as text, and `regex_syntax` does not.
        if source.match_indices('{').any(|(offset, _)| !source[..offset].ends_with(r"\x")) {
            return None;
        }
        let expression = regex_syntax::parse(source).ok()?;
        let sequence = Extractor::new().extract(&expression);
        let literals = sequence.literals().filter(|all| all.len() <= MAX_ALTERNATIVE_COUNT)?;
        let prefixes = literals.iter().map(|literal| {
            String::from_utf8(literal.as_bytes().to_vec()).ok().filter(|text| !text.is_empty())
        });
        Some(Self {
            prefixes: prefixes.collect::<Option<_>>()?,
            is_anchored: expression.properties().look_set_prefix().contains(Look::Start),
            completeness: detect_completeness(&expression, &sequence),
        })
    }

    /// Returns whether `text` has a match, or `None` if the literals do not decide that.
    #[inline]
    pub fn decide_match(&self, text: &str) -> Option<bool> {
        let has_prefix = || self.prefixes.iter().any(|prefix| text.starts_with(prefix));
        match self.completeness {
            Completeness::Partial => (self.is_anchored && !has_prefix()).then_some(false),
            Completeness::Prefix => Some(has_prefix()),
            Completeness::WholeText => Some(self.prefixes.iter().any(|prefix| prefix == text)),
        }
    }
}

fn detect_completeness(expression: &Hir, sequence: &Seq) -> Completeness {
    let is_assertion = |part: &Hir, look| *part.kind() == HirKind::Look(look);
    let HirKind::Concat(parts) = expression.kind() else { return Completeness::Partial };
    let (body, completeness) = match parts.as_slice() {
        [first, ..] if !is_assertion(first, Look::Start) => return Completeness::Partial,
        [_, body @ .., last] if is_assertion(last, Look::End) => (body, Completeness::WholeText),
        [_, body @ ..] => (body, Completeness::Prefix),
        [] => return Completeness::Partial,
    };
    // The extractor ignores assertions.
    let has_assertion = body.iter().any(|part| !part.properties().look_set().is_empty());
    if sequence.is_exact() && !has_assertion { completeness } else { Completeness::Partial }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_agree_with_the_engine() {
        const PARTS: [&str; 19] = [
            "a", "b", "ab", "é", "^", "$", "|", "?", "*", "+", "[ab]", ".", "(a|ab)", "(b|)",
            "(?i)", "(?m)", r"\b", "{2}", r"\x{61}",
        ];
        let texts = ["", "a", "b", "A", "aa", "ab", "ba", "abb", "aab", "aé", "é", "a b", "b\na"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut decided_count = 0;
        for _ in 0..3000 {
            let parts = (0..random.usize(1..5)).map(|_| PARTS[random.usize(..PARTS.len())]);
            let body = String::from_iter(parts);
            let source = ["^", &body, if random.bool() { "$" } else { "" }].concat();
            let Some(literals) = RegexLiterals::extract(&source) else { continue };
            let Ok(engine) = fancy_regex::Regex::new(&source) else { continue };
            for text in texts {
                let expected = engine.is_match(text).expect("enough steps");
                let actual = literals.decide_match(text);
                let has_literal = literals.prefixes.iter().any(|prefix| text.contains(prefix));
                assert_eq!(actual.unwrap_or(expected), expected, "{source} on {text:?}");
                assert!(has_literal || !expected, "{source} on {text:?}");
                decided_count += usize::from(actual.is_some());
            }
        }
        assert!(decided_count > 1000, "{decided_count}");
    }
}
