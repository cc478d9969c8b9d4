//! Trains an encoder: Shampoo for the dense weights, and row-wise AdaGrad for the embeddings.

use fastrand::Rng;
use rayon::prelude::*;

use crate::encoder::backpropagation::{Gradient, backpropagate_batch};
use crate::encoder::dropout::Dropout;
use crate::encoder::embeddings::EmbeddingGradient;
use crate::encoder::example::Example;
use crate::encoder::network::EncoderNetwork;
use crate::encoder::parameters::Parameters;
use crate::encoder::perturbation::compute_perturbation;
use crate::encoder::shampoo::Shampoo;
use crate::matrix::{compute_mean_product, get_row_mut};

/// Keeps the step of an embedding finite where its gradient has been zero.
const MIN_DENOMINATOR: f32 = 1e-6;

/// The settings of an [`EncoderOptimizer`].
#[derive(Clone, Copy, Debug)]
pub struct EncoderHyperparameters {
    /// The root mean square of the largest step of a dense matrix.
    pub learning_rate: f32,
    /// The root mean square of the largest step of an embedding.
    pub embedding_learning_rate: f32,
    /// The fraction by which the dense weights shrink in a step, relative to the learning rate.
    pub weight_decay: f32,
    /// The fraction of hidden units that is dropped.
    pub dropout_rate: f32,
    /// The root mean square of an adversarial perturbation of the normalized embeddings. Unless it is 0,
    /// each batch is run a second time, with that perturbation.
    pub perturbation_size: f32,
}

/// A network in training.
#[derive(Debug)]
pub struct EncoderOptimizer {
    network: EncoderNetwork,
    hyperparameters: EncoderHyperparameters,
    dropout: Dropout,
    /// Zero between steps.
    gradient: Gradient,
    /// One for each dense matrix.
    matrix_optimizers: Vec<Shampoo>,
    /// For each embedding, the sum over all steps of its gradient's mean square.
    embedding_square_sums: Vec<f32>,
}

impl EncoderOptimizer {
    /// Creates an optimizer that starts from the weights of `network`, and drops units by `random`.
    pub fn new(
        network: EncoderNetwork,
        hyperparameters: EncoderHyperparameters,
        random: Rng,
    ) -> Self {
        let parameters = Parameters::new(network.shape);
        Self {
            hyperparameters,
            dropout: Dropout { rate: hyperparameters.dropout_rate, random },
            matrix_optimizers: parameters
                .iter_matrices()
                .map(|matrix| Shampoo::new(matrix.dim()))
                .collect(),
            gradient: Gradient { embeddings: EmbeddingGradient::default(), parameters },
            embedding_square_sums: vec![0.0; network.shape.feature_count],
            network,
        }
    }

    /// Returns the current weights.
    pub fn network(&self) -> &EncoderNetwork {
        &self.network
    }

    /// Takes one step on `examples`, with both learning rates multiplied by `rate_scale`.
    pub fn train_batch(&mut self, examples: &[Example], rate_scale: f32) {
        let Self { network, dropout, gradient, .. } = self;
        let size = self.hyperparameters.perturbation_size;
        let perturbation = (size > 0.0).then(|| {
            // Both passes drop the same units.
            let (_, token_gradient) =
                backpropagate_batch(network, examples, None, &mut dropout.clone(), gradient);
            compute_perturbation(token_gradient, examples, size)
        });
        backpropagate_batch(network, examples, perturbation.as_ref(), dropout, gradient);
        self.update_dense_weights(rate_scale * self.hyperparameters.learning_rate);
        self.update_embeddings(rate_scale * self.hyperparameters.embedding_learning_rate);
    }

    fn update_dense_weights(&mut self, learning_rate: f32) {
        let retention = 1.0 - learning_rate * self.hyperparameters.weight_decay;
        let matrices: Vec<_> = (self.network.parameters.iter_matrices_mut())
            .zip(self.gradient.parameters.iter_matrices_mut())
            .zip(&mut self.matrix_optimizers)
            .collect();
        matrices.into_par_iter().for_each(|((weights, gradient), optimizer)| {
            optimizer.update_weights(weights, gradient, learning_rate, retention);
        });
    }

    fn update_embeddings(&mut self, learning_rate: f32) {
        for (feature, gradient) in self.gradient.embeddings.iter_rows() {
            let square_sum = &mut self.embedding_square_sums[feature];
            *square_sum += compute_mean_product(gradient, gradient);
            let step_size = learning_rate / (square_sum.sqrt() + MIN_DENOMINATOR);
            let row = get_row_mut(&mut self.network.embeddings, feature);
            for (weight, gradient) in row.iter_mut().zip(gradient) {
                *weight -= step_size * gradient;
            }
        }
        self.gradient.embeddings.clear();
    }
}
