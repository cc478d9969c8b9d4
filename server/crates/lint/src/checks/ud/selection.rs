//! Selects the violations of a sentence that are reported under a profile.

use super::catalog::Test;
use super::profile::Profile;
use super::rows::UNSPECIFIED;
use super::violation::Violation;

/// Pairs of tests that one cause fails together. Unless the level is explicit, a sentence that
/// violates the first is not reported for the second.
const CONSEQUENCES: [(Test, Test); 15] = [
    (Test::InvalidEhead, Test::UnknownEhead),
    (Test::InvalidDeprel, Test::UnknownDeprel),
    (Test::UnknownUdeprel, Test::UnknownDeprel),
    (Test::InvalidEdeprel, Test::UnknownEdeprel),
    (Test::UnknownEudeprel, Test::UnknownEdeprel),
    (Test::InvalidFeature, Test::UnsortedFeatures),
    (Test::InvalidSentId, Test::MissingSentId),
    (Test::EmptyText, Test::TextFormMismatch),
    (Test::TextFormMismatch, Test::TextExtraChars),
    (Test::TextFormMismatch, Test::MissingSpaceafter),
    (Test::DepsSelfLoop, Test::UnconnectedEgraph),
    (Test::RightToLeftGoeswith, Test::GoeswithGap),
    (Test::LeadingWhitespace, Test::TextFormMismatch),
    (Test::TrailingWhitespace, Test::MissingSpaceafter),
    (Test::UnknownUpos, Test::FeatureUposNotPermitted),
];

/// Returns those of the `violations` in the block `text` that `profile` reports. `is_finished` is
/// false if a word lacks its UPOS, HEAD or DEPREL.
pub(super) fn select_violations(
    mut violations: Vec<Violation>,
    text: &str,
    profile: Profile,
    is_finished: bool,
) -> Vec<Violation> {
    let is_unspecified = |violation: &Violation| {
        !is_finished
            && violation.get_texts(text)[0] == UNSPECIFIED
            && is_required_value(violation.test)
    };
    violations.retain(|violation| violation.test.level() <= profile.level);
    violations.sort_unstable();
    violations.dedup();
    if profile.is_strict {
        // One finding for each test suffices for the columns that are still unfilled.
        violations.dedup_by(|next, previous| {
            next.test == previous.test && is_unspecified(next) && is_unspecified(previous)
        });
        return violations;
    }
    violations.retain(|violation| {
        let test = violation.test;
        test != Test::NonUnixNewline
            && (profile.is_ud || !is_ud_convention(test))
            && (is_finished || !is_unspecified(violation) && !needs_finished_sentence(test))
    });
    let has_failed = |test| violations.binary_search_by_key(&test, |failed| failed.test).is_ok();
    let implied_tests: Vec<_> = (CONSEQUENCES.into_iter())
        .filter_map(|(cause, consequence)| has_failed(cause).then_some(consequence))
        .collect();
    violations.retain(|violation| !implied_tests.contains(&violation.test));
    violations
}

/// Returns whether `test` rejects `_` in a column that a finished sentence has filled.
fn is_required_value(test: Test) -> bool {
    use Test::*;
    matches!(test, InvalidHead | UnknownHead | UnknownUpos | InvalidDeprel | UnknownDeprel)
}

/// Returns whether `test` is a test of level 1 that other treebanks in this format need not pass.
fn is_ud_convention(test: Test) -> bool {
    matches!(test, Test::UnicodeNormalization | Test::MissingEmptyLine | Test::EmptySentence)
}

/// Returns whether further annotation of a sentence in progress can satisfy `test`.
fn needs_finished_sentence(test: Test) -> bool {
    use Test::*;
    matches!(
        test,
        MissingEmptyLine
            | MissingSentId
            | MissingText
            | MissingSpaceafter
            | UnconnectedEgraph
            | PronDetWithoutProntype
            | VerbformFinWithoutMood
            | FixedWithoutExtpos
            | FlatForeignUposFeats
            | OblShouldBeNmod
            | OrphanParent
            | LeafAuxCop
            | LeafCc
            | LeafClf
            | LeafDet
            | LeafFixed
            | LeafMarkCase
            | LeafPunct
            | FixedGap
            | GoeswithGap
            | GoeswithMissingTypo
            | PunctIsNonproj
            | PunctCausesNonproj
            | FeatureUposNotPermitted
    )
}
