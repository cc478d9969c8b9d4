//! Detects templates that match no state, and pairs that match one state with different actions.

use treewright_base::{Code, Finding, Fix, RelatedLocation, Severity, TextEdit, TextRange};

use crate::definition::GrammarDefinition;
use crate::features::FeatureNames;
use crate::location::Location;
use crate::pattern::{Constraint, Pattern, Slot};
use crate::state_space::StateSpace;
use crate::template::Template;
use crate::template_example::{TemplateExample, build_examples};

/// The maximum number of conflicting templates that one finding refers to.
const MAX_RELATED_LOCATIONS: usize = 8;

/// The result of [`validate_templates`].
pub(crate) struct TemplateValidation {
    pub findings: Vec<Finding>,
    /// One example for each template that is trained.
    pub training_examples: Vec<TemplateExample>,
    /// The number of pairs of templates that contradict each other.
    pub contradiction_count: usize,
}

struct ContradictionChecker<'a> {
    state_space: StateSpace<'a>,
    names: &'a FeatureNames,
}

/// Checks the templates of `definition` and selects those to train on. Of two templates that
/// contradict each other, the earlier is selected.
pub(crate) fn validate_templates(definition: &GrammarDefinition) -> TemplateValidation {
    let checker =
        ContradictionChecker { state_space: StateSpace::new(definition), names: &definition.names };
    let mut findings = Vec::new();
    let mut selected: Vec<&Template> = Vec::new();
    let mut ordered_pair_count = 0;
    for template in &definition.templates {
        if let Err(slot) = checker.state_space.find_witness(template.pattern) {
            findings.push(create_unsatisfiable_finding(template, slot));
            continue;
        }
        let is_conflicting = |candidate: &&Template| {
            candidate.action != template.action
                && checker.is_satisfiable(template.pattern.with_constraints(candidate.pattern))
        };
        let conflicts: Vec<&Template> =
            definition.templates.iter().filter(is_conflicting).collect();
        ordered_pair_count += conflicts.len();
        if let Some(finding) = checker.create_finding(template, &conflicts) {
            findings.push(finding);
        }
        if !selected.iter().any(is_conflicting) {
            selected.push(template);
        }
    }
    TemplateValidation {
        findings,
        training_examples: build_examples(&selected, &checker.state_space),
        contradiction_count: ordered_pair_count / 2,
    }
}

impl ContradictionChecker<'_> {
    fn is_satisfiable(&self, pattern: Pattern) -> bool {
        self.state_space.find_witness(pattern).is_ok()
    }

    /// Returns the `contradiction` finding for `template`, or `None` if `conflicts` is empty. The
    /// message and the fix concern the first of `conflicts`.
    fn create_finding(&self, template: &Template, conflicts: &[&Template]) -> Option<Finding> {
        let conflict = conflicts.first()?;
        let conjunction = template.pattern.with_constraints(conflict.pattern);
        let witness = self.state_space.find_witness(conjunction).ok()?;
        let separator = self.find_separating_constraint(template, conflict);
        let help = match separator {
            Some(constraint) => {
                format!("`{}` here would separate them.", constraint.serialize(self.names))
            }
            None => self.format_help_without_fix(template, conflict),
        };
        let mut message = format!(
            "`{}` asks for `{}` and `{}` for `{}`, but both match {}. {help}",
            template.name,
            template.action.serialize(self.names),
            conflict.name,
            conflict.action.serialize(self.names),
            witness.format_state(self.names),
        );
        if conflicts.len() > 1 {
            message += &format!(" It contradicts {} more.", conflicts.len() - 1);
        }
        let (file, range) = (template.location.file, template.action_range);
        let mut finding = Finding::new(file, range, Code::CONTRADICTION, Severity::Error, message);
        for conflict in conflicts.iter().take(MAX_RELATED_LOCATIONS) {
            finding.related.push(self.create_related_location(conflict));
        }
        if let Some(constraint) = separator {
            finding.fixes.push(self.create_fix(template, constraint));
        }
        Some(finding)
    }

    /// Returns the next step for a `template` all of whose states `conflict` matches too.
    fn format_help_without_fix(&self, template: &Template, conflict: &Template) -> String {
        if let Some(constraint) = self.find_separating_constraint(conflict, template) {
            return format!("`{}` there would separate them.", constraint.serialize(self.names));
        }
        match self.find_independent_constraint(template.pattern) {
            Some(constraint) => format!(
                "They match the same states: delete one, or put `{}` in one and `{}` in the other.",
                constraint.serialize(self.names),
                constraint.to_negation().serialize(self.names)
            ),
            None => "They match the same states: delete one.".into(),
        }
    }

    /// Returns a constraint that excludes the states of `conflict` and keeps `template` satisfiable.
    fn find_separating_constraint(
        &self,
        template: &Template,
        conflict: &Template,
    ) -> Option<Constraint> {
        let mut negations = conflict.pattern.iter_constraints().map(Constraint::to_negation);
        negations.find(|&negation| self.is_satisfiable(template.pattern.with_constraint(negation)))
    }

    /// Returns a constraint that holds in some, but not all, of the states that match `pattern`.
    fn find_independent_constraint(&self, pattern: Pattern) -> Option<Constraint> {
        let features = self.names.collect_features();
        for slot in Slot::BUFFER_CELLS.into_iter().chain([Slot::Attached]) {
            for feature in features.iter() {
                let constraint = Constraint { slot, feature, is_on: true };
                if self.is_satisfiable(pattern.with_constraint(constraint))
                    && self.is_satisfiable(pattern.with_constraint(constraint.to_negation()))
                {
                    return Some(constraint);
                }
            }
        }
        None
    }

    fn create_related_location(&self, conflict: &Template) -> RelatedLocation {
        let action = conflict.action.serialize(self.names);
        RelatedLocation {
            file: conflict.location.file,
            range: conflict.action_range,
            message: format!("`{}` asks for `{action}`", conflict.name).into(),
        }
    }

    /// Returns the fix that inserts `constraint` into the source text of `template`.
    fn create_fix(&self, template: &Template, constraint: Constraint) -> Fix {
        let serialized = constraint.serialize(self.names);
        let (offset, text) = match template.closing_bracket_offsets[constraint.slot.index()] {
            Some(offset) => (offset, format!(" {}", constraint.serialize_feature(self.names))),
            None => (template.arrow_offset, format!("{serialized} ")),
        };
        let edits = vec![TextEdit { range: TextRange::new(offset, offset), text }];
        Fix { title: format!("Add `{serialized}`"), edits, preserves_analysis: false }
    }
}

/// Returns the `illegal-action` finding for a `template` whose constraints on `slot` cannot hold.
fn create_unsatisfiable_finding(template: &Template, slot: Slot) -> Finding {
    let reason = match slot {
        Slot::Top => "no phrase can have those features at once",
        Slot::Attached => "the top node cannot have those attachments",
        _ => "no reading of a word, and no phrase, can stand there with those features",
    };
    let message =
        format!("`{}` can never apply. Change its `{}`: {reason}.", template.name, slot.name());
    let Location { file, range } = template.location;
    Finding::new(file, range, Code::ILLEGAL_ACTION, Severity::Warning, message)
}
