//! Classifies a few positions of a sequence, with one hidden layer.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};

use crate::encoder::affine::Affine;
use crate::encoder::dropout::Dropout;
use crate::encoder::embeddings::EmbeddingGradient;
use crate::encoder::example::{DECISION_SLOT_COUNT, Decision, Example};
use crate::encoder::softmax::backpropagate_cross_entropy;
use crate::matrix::{add_slice, get_row, get_row_mut};

#[derive(Clone, Debug)]
pub(super) struct DecisionHead {
    /// Gives a position's contribution to the hidden layer from each slot.
    pub slots: Affine,
    pub output: Affine,
}

impl DecisionHead {
    /// Creates a head whose hidden layer has the `size` of an embedding.
    pub fn new(input_size: usize, size: usize, output_count: usize) -> Self {
        Self {
            slots: Affine::new(input_size, DECISION_SLOT_COUNT * size),
            output: Affine::new(size, output_count),
        }
    }

    /// Adds the gradient for the decisions of `examples` to `gradient` and `table_gradient`. Returns
    /// the loss, and the gradient of `positions`, of which each example has a range of rows.
    pub fn backpropagate(
        &self,
        (positions, table): (ArrayView2<'_, f32>, &Array2<f32>),
        examples: &[(&Example, Range<usize>)],
        dropout: &mut Dropout,
        (gradient, table_gradient): (&mut Self, &mut EmbeddingGradient),
    ) -> (f32, Array2<f32>) {
        let size = table.ncols();
        let slots = self.slots.compute_output(positions);
        let decisions: Vec<(&Decision, usize, usize)> = (examples.iter())
            .flat_map(|(example, rows)| {
                example.decisions.iter().map(|(decision, target)| (decision, *target, rows.start))
            })
            .collect();
        let mut hidden = Array2::zeros((decisions.len(), size));
        for (index, &(decision, _, first_row)) in decisions.iter().enumerate() {
            let units = get_row_mut(&mut hidden, index);
            compute_hidden_units(decision, (&slots, first_row), table, units);
        }
        let mask = dropout.drop_units(&mut hidden);
        let mut logits = self.output.compute_output(hidden.view());
        let mut loss = 0.0;
        for (index, &(_, target, _)) in decisions.iter().enumerate() {
            loss += backpropagate_cross_entropy(get_row_mut(&mut logits, index), target);
        }
        let mut hidden_gradient =
            self.output.backpropagate(hidden.view(), &logits, &mut gradient.output);
        mask.apply_to(&mut hidden_gradient);
        hidden_gradient.zip_mut_with(&hidden, |gradient, &unit| {
            *gradient = if unit > 0.0 { *gradient } else { 0.0 };
        });
        let mut slot_gradient = Array2::zeros(slots.dim());
        for (index, &(decision, _, first_row)) in decisions.iter().enumerate() {
            let unit_gradient = get_row(&hidden_gradient, index);
            for (slot, position) in decision.positions.into_iter().enumerate() {
                let row = get_row_mut(&mut slot_gradient, first_row + position);
                add_slice(unit_gradient, &mut row[slot * size..]);
            }
            table_gradient.add_to_rows(&decision.features, unit_gradient);
        }
        (loss, self.slots.backpropagate(positions, &slot_gradient, &mut gradient.slots))
    }
}

/// Computes the hidden `units` of `decision`, which are zero on entry. The positions of its sequence
/// start at `first_row` of `slots`.
#[inline]
pub(super) fn compute_hidden_units(
    decision: &Decision,
    (slots, first_row): (&Array2<f32>, usize),
    table: &Array2<f32>,
    units: &mut [f32],
) {
    for (slot, position) in decision.positions.into_iter().enumerate() {
        add_slice(&get_row(slots, first_row + position)[slot * units.len()..], units);
    }
    for &feature in &decision.features {
        add_slice(get_row(table, feature as usize), units);
    }
    units.iter_mut().for_each(|unit| *unit = unit.max(0.0));
}
