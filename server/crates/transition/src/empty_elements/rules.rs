//! Extracts the rules of the empty-element tasks.

use treewright_base::Symbol;
use treewright_syntax::Sentence;

use crate::empty_elements::windows::{ElementWindows, find_elements};
use crate::rule::Rule;
use crate::rule_extraction::{RuleVisitor, collect_complete_phrases};

/// The target of the gap that has an element, and of its antecedent. Any other has a blank target.
pub const SELECTED_LABEL: &str = "selected";

/// Returns whether `sentence` has an empty element.
pub(crate) fn has_empty_element(sentence: &Sentence) -> bool {
    !sentence.empty_elements.is_empty()
}

/// Calls `visit` with a rule for each element of each phrase of `sentence`, and then with a blank one.
pub(crate) fn visit_template_rules(sentence: &Sentence, visit: RuleVisitor<'_>) {
    let elements = &sentence.empty_elements;
    visit_with_windows(sentence, |windows| {
        let mut window = Vec::new();
        for node in 0..windows.phrases.len() {
            let range = find_elements(elements, node);
            for index in range.start..=range.end {
                windows.fill_template_window(node, &elements[..index], &mut window);
                let label =
                    if index < range.end { elements[index].template.0 } else { Symbol::BLANK };
                visit(Rule::from_label(&window, label, node));
            }
        }
    });
}

/// Calls `visit` with a rule for each gap at which an element of `sentence` could be.
pub(crate) fn visit_position_rules(sentence: &Sentence, visit: RuleVisitor<'_>) {
    let elements = &sentence.empty_elements;
    if elements.is_empty() {
        return;
    }
    visit_with_windows(sentence, |windows| {
        let mut window = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            for gap in windows.iter_gaps(element.parent as usize, &elements[..index]) {
                windows.fill_gap_window(element.template, gap, &mut window);
                visit(Rule::from_label(
                    &window,
                    get_label(gap.position == element.position),
                    index,
                ));
            }
        }
    });
}

/// Calls `visit` with a rule for each candidate antecedent of each element of `sentence` that has one.
pub(crate) fn visit_antecedent_rules(sentence: &Sentence, visit: RuleVisitor<'_>) {
    let elements = &sentence.empty_elements;
    if elements.iter().all(|element| element.antecedent.is_none()) {
        return;
    }
    visit_with_windows(sentence, |windows| {
        for (index, element) in elements.iter().enumerate() {
            let Some(antecedent) = element.antecedent else { continue };
            windows.visit_antecedents(elements, index, |candidate, window| {
                visit(Rule::from_label(window, get_label(candidate == antecedent), index));
            });
        }
    });
}

/// Calls `read_windows` if `sentence` has a complete bracketed tree.
fn visit_with_windows(sentence: &Sentence, read_windows: impl FnOnce(&ElementWindows<'_>)) {
    if let Some(phrases) = collect_complete_phrases(sentence) {
        read_windows(&ElementWindows::new(&sentence.words, &phrases));
    }
}

fn get_label(is_selected: bool) -> Symbol {
    if is_selected { Symbol::new(SELECTED_LABEL) } else { Symbol::BLANK }
}
