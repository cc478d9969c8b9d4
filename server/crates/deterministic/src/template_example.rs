//! Converts templates to training examples.
//!
//! As written, `first(det)` and `first(verb)` do not contradict each other, since no reading has
//! both features. But random values for their don't-cares would often give them the same input.
//! Adding every constraint that the lexicon implies does not solve this: the network then separates
//! the templates by features that real states share. So each template is trained in both a general
//! and a specific form.

use crate::action::Action;
use crate::pattern::{Constraint, Pattern};
use crate::state_space::StateSpace;
use crate::template::Template;

/// The input patterns and the target action of one template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TemplateExample {
    /// The pattern as written.
    pub original: Pattern,
    /// `original` with just enough implied constraints to be disjoint from the templates that have
    /// different actions. States with ambiguous words mostly still match it.
    pub general: Pattern,
    /// `original` with every constraint that it implies for unambiguous words.
    pub specific: Pattern,
    pub action: Action,
}

/// Returns an example for each of `templates`, which must not contradict each other.
pub(crate) fn build_examples(
    templates: &[&Template],
    state_space: &StateSpace<'_>,
) -> Vec<TemplateExample> {
    let mut examples: Vec<TemplateExample> = templates
        .iter()
        .map(|template| TemplateExample {
            original: template.pattern,
            general: template.pattern,
            specific: state_space.add_implied_constraints(template.pattern),
            action: template.action,
        })
        .collect();
    for index in 0..examples.len() {
        let (preceding, remaining) = examples.split_at_mut(index);
        for earlier in preceding {
            separate_examples(earlier, &mut remaining[0]);
        }
    }
    examples
}

impl TemplateExample {
    /// Returns the two patterns that are trained and verified.
    pub fn training_patterns(&self) -> [Pattern; 2] {
        [self.specific, self.general]
    }

    /// Makes `general` disjoint from `pattern`, if one implied constraint can do that.
    fn exclude_pattern(&mut self, pattern: Pattern) {
        if find_first_conflict(self.general, pattern).is_none()
            && let Some(constraint) = find_first_conflict(self.specific, pattern)
        {
            self.general = self.general.with_constraint(constraint);
        }
    }
}

/// Makes the general patterns of `earlier` and `later` disjoint, if their actions differ.
fn separate_examples(earlier: &mut TemplateExample, later: &mut TemplateExample) {
    if later.action == earlier.action
        || find_first_conflict(later.original, earlier.original).is_some()
    {
        return;
    }
    // Both are restricted, so that neither has priority for an ambiguous word.
    later.exclude_pattern(earlier.original);
    earlier.exclude_pattern(later.original);
    if find_first_conflict(later.general, earlier.general).is_none()
        && let Some(constraint) = find_first_conflict(later.specific, earlier.specific)
    {
        later.general = later.general.with_constraint(constraint);
        earlier.general = earlier.general.with_constraint(constraint.to_negation());
    }
}

/// Returns the first constraint of `left` whose negation is in `right`.
fn find_first_conflict(left: Pattern, right: Pattern) -> Option<Constraint> {
    left.find_conflicts(right).iter_constraints().next()
}
