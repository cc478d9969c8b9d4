//! Edit scripts: the change of prefix and suffix that turns a form into its lemma or its words.
//! Many forms share one script, so scripts can be the targets of a network.

use treewright_base::Symbol;

/// Separates the fields of a script. No form contains it.
const FIELD_SEPARATOR: &str = "\n";

/// In a longer string, only a common prefix is searched for, which takes linear time.
const MAX_SEARCH_LENGTH: usize = 64;

/// A common substring replaces a common prefix as the stem only if it is longer by this much.
const MIN_STEM_ADVANTAGE: usize = 2;

/// Returns the script that turns `source` into `target`: the prefix to remove, the prefix to add,
/// the suffix to remove and the suffix to add.
pub(crate) fn compute_edit_script(source: &str, target: &str) -> String {
    let (source_start, target_start, length) = find_stem(source, target);
    let source_suffix = &source[source_start + length..];
    let target_suffix = &target[target_start + length..];
    [&source[..source_start], &target[..target_start], source_suffix, target_suffix]
        .join(FIELD_SEPARATOR)
}

/// Returns the result of `script` on `source`; `None` if `source` lacks an affix that it removes,
/// or if the result is empty.
pub(crate) fn apply_edit_script(script: &str, source: &str) -> Option<String> {
    let mut fields = script.split(FIELD_SEPARATOR);
    let [old_prefix, new_prefix, old_suffix, new_suffix] = std::array::from_fn(|_| fields.next());
    let stem = source.strip_prefix(old_prefix?)?.strip_suffix(old_suffix?)?;
    Some([new_prefix?, stem, new_suffix?].concat()).filter(|result| !result.is_empty())
}

/// Returns the target of a lemma rule: an edit script, after a mark that says whether it applies
/// to `form` in lowercase or as it is written.
pub(crate) fn compute_lemma_script(form: Symbol, lemma: Symbol) -> Symbol {
    let (mark, source) = match lemma.as_str().contains(char::is_uppercase) {
        true => ('=', form),
        false => ('↓', form.features().lowercase),
    };
    let mut script = compute_edit_script(source.as_str(), lemma.as_str());
    script.insert(0, mark);
    Symbol::new(&script)
}

/// Returns the lemma that `script`, the target of a lemma rule, gives `form`; `None` if the script
/// does not apply to it.
pub fn apply_lemma_script(script: Symbol, form: Symbol) -> Option<Symbol> {
    let lemma = match script.as_str().strip_prefix('↓') {
        Some(script) => apply_edit_script(script, form.features().lowercase.as_str()),
        None => apply_edit_script(script.as_str().strip_prefix('=')?, form.as_str()),
    };
    lemma.as_deref().map(Symbol::new)
}

/// Returns the byte offsets in `source` and in `target`, and the byte length, of the substring that
/// a script keeps.
fn find_stem(source: &str, target: &str) -> (usize, usize, usize) {
    let measure_common_prefix = |left: &str, right: &str| -> usize {
        let pairs = left.chars().zip(right.chars()).take_while(|(left, right)| left == right);
        pairs.map(|(character, _)| character.len_utf8()).sum()
    };
    let prefix_length = measure_common_prefix(source, target);
    let mut stem = (0, 0, prefix_length);
    if source.len().max(target.len()) > MAX_SEARCH_LENGTH {
        return stem;
    }
    let mut min_length = if prefix_length == 0 { 1 } else { prefix_length + MIN_STEM_ADVANTAGE };
    for (source_start, _) in source.char_indices() {
        if source.len() - source_start < min_length {
            break;
        }
        for (target_start, _) in target.char_indices() {
            let length = measure_common_prefix(&source[source_start..], &target[target_start..]);
            if length >= min_length {
                stem = (source_start, target_start, length);
                min_length = length + 1;
            }
        }
    }
    stem
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn transfer_script(example: (&str, &str), form: &str) -> Option<&'static str> {
        let script = compute_lemma_script(example.0.into(), example.1.into());
        apply_lemma_script(script, form.into()).map(Symbol::as_str)
    }

    #[test]
    fn a_script_applies_to_other_forms_with_the_same_affixes() {
        assert_eq!(transfer_script(("flies", "fly"), "Cities"), Some("city"));
        assert_eq!(transfer_script(("gesagt", "sagen"), "gemacht"), Some("machen"));
        assert_eq!(transfer_script(("Óla", "Óli"), "Bjarna"), Some("Bjarni"));
        assert_eq!(transfer_script(("flies", "fly"), "dogs"), None);
        assert_eq!(transfer_script(("dogs", "dog"), "s"), None);
    }

    proptest! {
        #[test]
        fn a_script_gives_its_form_its_lemma(form in "[abAßİ字 ]{1,9}", lemma in "[abAß字]{1,9}") {
            prop_assert_eq!(transfer_script((&form, &lemma), &form), Some(lemma.as_str()));
        }
    }
}
