//! Scores every pair of positions of a sequence with a biaffine function.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};

use crate::encoder::affine::Affine;
use crate::encoder::dropout::Dropout;
use crate::encoder::example::Example;
use crate::encoder::matrix_product::{add_product, compute_product};
use crate::encoder::softmax::backpropagate_cross_entropy;
use crate::matrix::{get_row, get_row_mut};

/// The bucket of each distance. Longer distances share the last bucket.
const DISTANCE_BUCKETS: [usize; 17] = [0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 7];

/// The buckets of distances to the left, and then those to the right.
const BUCKET_COUNT: usize = 16;

/// The slope of the activation function below zero.
const LEAKY_RELU_SLOPE: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct PointerHead {
    /// Gives each position's hidden units as a source, and then as a candidate.
    pub hidden: Affine,
    /// Maps a source to the weights of a candidate's units, and then a bias for each distance.
    pub query: Affine,
}

impl PointerHead {
    pub fn new(input_size: usize, size: usize) -> Self {
        Self {
            hidden: Affine::new(input_size, 2 * size),
            query: Affine::new(size, size + BUCKET_COUNT),
        }
    }

    /// Returns a row for each source among `positions`, with the logit of each candidate.
    pub fn compute_logits(&self, positions: ArrayView2<'_, f32>) -> Array2<f32> {
        let hidden = self.compute_hidden_units(positions);
        let queries = self.query.compute_output(hidden.slice(s![.., ..self.size()]));
        self.score_pairs(&hidden, &queries, 0..positions.nrows())
    }

    /// Adds the gradient for the pointers of `examples` to `gradient`. Returns the loss, and the
    /// gradient of `positions`, of which each example has a range of rows.
    pub fn backpropagate(
        &self,
        positions: ArrayView2<'_, f32>,
        examples: &[(&Example, Range<usize>)],
        dropout: &mut Dropout,
        gradient: &mut Self,
    ) -> (f32, Array2<f32>) {
        let size = self.size();
        let mut hidden = self.compute_hidden_units(positions);
        let mask = dropout.drop_units(&mut hidden);
        let sources = hidden.slice(s![.., ..size]);
        let queries = self.query.compute_output(sources);
        let mut query_gradient = Array2::zeros(queries.dim());
        let mut hidden_gradient = Array2::zeros(hidden.dim());
        let mut loss = 0.0;
        for (example, rows) in examples {
            let logits = self.score_pairs(&hidden, &queries, rows.clone());
            let mut logit_gradient = Array2::zeros(logits.dim());
            for pointer in &example.pointers {
                let candidates = pointer.candidates.clone();
                let values =
                    &mut get_row_mut(&mut logit_gradient, pointer.source)[candidates.clone()];
                values.copy_from_slice(&get_row(&logits, pointer.source)[candidates.clone()]);
                loss += backpropagate_cross_entropy(values, pointer.target - candidates.start);
                let query = get_row_mut(&mut query_gradient, rows.start + pointer.source);
                for (candidate, value) in candidates.zip(values) {
                    query[size + get_bucket(pointer.source, candidate)] += *value;
                }
            }
            let (query_part, key_part) = (s![rows.clone(), ..size], s![rows.clone(), size..]);
            add_product(
                logit_gradient.view(),
                hidden.slice(key_part),
                query_gradient.slice_mut(query_part),
            );
            add_product(
                logit_gradient.t(),
                queries.slice(query_part),
                hidden_gradient.slice_mut(key_part),
            );
        }
        let source_gradient =
            self.query.backpropagate(sources, &query_gradient, &mut gradient.query);
        hidden_gradient.slice_mut(s![.., ..size]).assign(&source_gradient);
        mask.apply_to(&mut hidden_gradient);
        hidden_gradient.zip_mut_with(&hidden, |gradient, &unit| {
            *gradient *= if unit > 0.0 { 1.0 } else { LEAKY_RELU_SLOPE };
        });
        (loss, self.hidden.backpropagate(positions, &hidden_gradient, &mut gradient.hidden))
    }

    fn size(&self) -> usize {
        self.query.matrix.weights().nrows()
    }

    fn compute_hidden_units(&self, positions: ArrayView2<'_, f32>) -> Array2<f32> {
        self.hidden.compute_output(positions).mapv_into(|sum| sum.max(LEAKY_RELU_SLOPE * sum))
    }

    /// Returns the logits of the sequence that has `rows` of `hidden` and `queries`.
    fn score_pairs(
        &self,
        hidden: &Array2<f32>,
        queries: &Array2<f32>,
        rows: Range<usize>,
    ) -> Array2<f32> {
        let size = self.size();
        let keys = hidden.slice(s![rows.clone(), size..]);
        let mut logits = compute_product(queries.slice(s![rows.clone(), ..size]), keys.t());
        for (source, row) in rows.enumerate() {
            let biases = &get_row(queries, row)[size..];
            for (candidate, logit) in get_row_mut(&mut logits, source).iter_mut().enumerate() {
                *logit += biases[get_bucket(source, candidate)];
            }
        }
        logits
    }
}

#[inline]
fn get_bucket(source: usize, candidate: usize) -> usize {
    let distance = source.abs_diff(candidate).min(DISTANCE_BUCKETS.len() - 1);
    DISTANCE_BUCKETS[distance] + usize::from(candidate > source) * BUCKET_COUNT / 2
}
