//! Encodes states and patterns as network inputs, and actions as network outputs.

use ndarray::Array1;
use treewright_network::DensePatterns;

use crate::action::Action;
use crate::features::Feature;
use crate::grammar::TemplateGrammar;
use crate::pattern::{Pattern, Slot, SlotFeatures};
use crate::template_example::TemplateExample;

/// The meaning of each input and output unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Encoding {
    inputs: Vec<(Slot, Feature)>,
    actions: Vec<Action>,
}

impl Encoding {
    /// Assigns an input to each slot and feature that some template of `grammar` constrains, and an
    /// output to each action of a trained template.
    pub fn from_grammar(grammar: &TemplateGrammar) -> Self {
        let mut all_constraints = Pattern::default();
        for template in grammar.templates() {
            all_constraints = all_constraints.with_constraints(template.pattern);
        }
        let mut inputs = Vec::new();
        for slot in Slot::ALL {
            let features = all_constraints.get_constrained_features(slot);
            inputs.extend(features.iter().map(|feature| (slot, feature)));
        }
        let mut actions = Vec::new();
        for example in &grammar.training_examples {
            if !actions.contains(&example.action) {
                actions.push(example.action);
            }
        }
        Self { inputs, actions }
    }

    /// Returns the input, hidden and output sizes of a network with `hidden_unit_count` units.
    pub fn get_layer_sizes(&self, hidden_unit_count: usize) -> [usize; 3] {
        [self.inputs.len(), hidden_unit_count, self.actions.len()]
    }

    /// Returns the inputs for a state: +1 for a feature that is on in `features`, and otherwise -1.
    pub fn encode_state(&self, features: SlotFeatures) -> Array1<f32> {
        self.inputs
            .iter()
            .map(|&(slot, feature)| to_bipolar(features[slot.index()].contains(feature)))
            .collect()
    }

    /// Returns the inputs for `pattern`: +1 for on, -1 for off and 0 for a don't-care.
    pub fn encode_pattern(&self, pattern: Pattern) -> Array1<f32> {
        self.inputs
            .iter()
            .map(|&(slot, feature)| {
                let is_on = pattern.on[slot.index()].contains(feature);
                let is_off = pattern.off[slot.index()].contains(feature);
                f32::from(is_on) - f32::from(is_off)
            })
            .collect()
    }

    /// Returns the targets for `action`: +1 for its unit and -1 for the rest.
    pub fn encode_action(&self, action: Action) -> Array1<f32> {
        self.actions.iter().map(|&unit_action| to_bipolar(unit_action == action)).collect()
    }

    /// Returns a row for each training pattern of each of `examples`.
    pub fn encode_examples(&self, examples: &[TemplateExample]) -> DensePatterns {
        examples
            .iter()
            .flat_map(|example| {
                example.training_patterns().map(|pattern| {
                    let inputs = self.encode_pattern(pattern).to_vec();
                    (inputs, self.encode_action(example.action).to_vec())
                })
            })
            .collect()
    }

    /// Returns the action with the highest of `outputs`, and that output.
    pub fn decode_action(&self, outputs: &Array1<f32>) -> Option<(Action, f32)> {
        let scored_actions = self.actions.iter().copied().zip(outputs.iter().copied());
        scored_actions.max_by(|(_, left), (_, right)| left.total_cmp(right))
    }
}

fn to_bipolar(is_on: bool) -> f32 {
    if is_on { 1.0 } else { -1.0 }
}
