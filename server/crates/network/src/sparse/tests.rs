//! Tests of the kernels against a reference implementation, and of the optimizer on random labels.

use std::sync::Arc;

use fearless_simd::Level;
use ndarray::{Array1, Array2};
use treewright_base::{CancellationToken, Cancelled};

use super::activations::Activations;
use super::hyperparameters::SparseHyperparameters;
use super::kernels::backward::{LearningRates, Target, run_backward_pass};
use super::kernels::forward::run_forward_pass;
use super::network::{SparseNetwork, SparseWeights, Temperature};
use super::optimizer::{SparseOptimizer, TrainingCallbacks};
use super::patterns::{Pattern, Patterns};
use super::simd::{FIXED_ONE, InstructionSet};
use super::unit_id::{InputId, OutputId};
use crate::epsilon_schedule::{EPSILON_LEVELS, EpsilonSchedule, RoundStatus};

const INPUTS: [InputId; 4] = [InputId(1), InputId::UNKNOWN, InputId(4), InputId(7)];

/// The floating-point weights of the reference implementation.
#[derive(Clone, Debug, PartialEq)]
struct ReferenceWeights {
    input: Array2<f32>,
    output: Array2<f32>,
    bias: Array1<f32>,
}

impl From<SparseWeights<'_>> for ReferenceWeights {
    fn from(SparseWeights { input, output, bias, .. }: SparseWeights) -> Self {
        Self { input: input.mapv(|weight| f32::from(weight) / FIXED_ONE), output, bias }
    }
}

/// Returns fixed `error_states`, and sets `cancellation` at each progress report.
#[derive(Default)]
struct MockCallbacks {
    error_states: Vec<InputId>,
    cancellation: CancellationToken,
}

impl TrainingCallbacks for MockCallbacks {
    fn report_progress(&mut self, _: &Arc<SparseNetwork>, _: f32) {
        self.cancellation.set_cancelled(true);
    }

    fn sample_error_states(
        &mut self,
        _: &Arc<SparseNetwork>,
        _: &Patterns,
        _: f32,
    ) -> Result<Vec<InputId>, Cancelled> {
        Ok(self.error_states.clone())
    }
}

fn generate_weights(seed: u64, output_count: usize) -> SparseWeights<'static> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut input = Array2::from_shape_simple_fn((8, 256), || rng.i16(-800..800));
    input.row_mut(0).fill(0);
    let mut sample_weight = || 0.4 * rng.f32() - 0.2;
    let output = Array2::from_shape_simple_fn((256, output_count), &mut sample_weight);
    let bias = Array1::from_shape_simple_fn(output_count, sample_weight);
    SparseWeights { input: input.into(), output, bias, error_state_head: None }
}

/// Returns the log probabilities for [`INPUTS`], by dense matrix products in double precision.
fn compute_reference_log_probabilities(weights: &ReferenceWeights) -> Array1<f64> {
    let mut one_hot = Array1::zeros(weights.input.nrows());
    for input in INPUTS {
        one_hot[input.index()] = 1.0;
    }
    let hidden = one_hot.dot(&weights.input.mapv(f64::from)).mapv(|sum| sum.max(0.0));
    let logits = hidden.dot(&weights.output.mapv(f64::from)) + weights.bias.mapv(f64::from);
    &logits - logits.exp().sum().ln()
}

fn build_network(weights: &SparseWeights) -> SparseNetwork {
    SparseNetwork::from_weights(weights, Default::default()).unwrap()
}

fn compute_activations(network: &SparseNetwork, inputs: &[InputId]) -> Activations {
    let mut activations = Activations::default();
    network.run_forward(Pattern { inputs, key: u64::MAX }, Temperature::Normal, &mut activations);
    activations
}

/// Creates an optimizer with random targets, over so few inputs that many patterns differ only in
/// their keys.
fn create_optimizer(
    pattern_count: u64,
    threads: usize,
    cancellation: &CancellationToken,
) -> SparseOptimizer {
    let hyperparameters = SparseHyperparameters { epoch_count: 4, thread_count: threads, seed: 1 };
    let network = Arc::new(SparseNetwork::new(128));
    let mut optimizer = SparseOptimizer::new(network, hyperparameters, cancellation.clone());
    let mut rng = fastrand::Rng::with_seed(pattern_count);
    optimizer.update_patterns(|network, patterns| {
        network.add_units(31, 3);
        for key in 0..pattern_count {
            let inputs = [1, 11, 21].map(|offset| InputId(offset + rng.u16(..10)));
            patterns.push(Pattern { inputs: &inputs, key }, OutputId(rng.u16(..3)), false);
        }
    });
    optimizer
}

#[test]
fn forward_kernel_matches_the_reference_implementation() {
    for output_count in [1, 5, 15, 16, 33, 60, 70, 95, 128, 150] {
        let weights = generate_weights(output_count as u64, output_count);
        let activations = compute_activations(&build_network(&weights), &INPUTS);
        let log_probabilities = compute_reference_log_probabilities(&weights.into());
        for (output, expected) in (0..).map(OutputId).zip(log_probabilities) {
            assert!((f64::from(activations.get_probability(output)) - expected.exp()).abs() < 1e-5);
            assert!((f64::from(activations.get_log_probability(output)) - expected).abs() < 1e-4);
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    type WeightAccessor = fn(&mut ReferenceWeights, usize) -> &mut f32;
    let accessors: [WeightAccessor; 3] = [
        |weights, index| &mut weights.input[[4, index]],
        |weights, index| &mut weights.output[[index, index % 5]],
        |weights, index| &mut weights.bias[index % 5],
    ];
    for seed in 0..3 {
        let mut network = build_network(&generate_weights(seed, 5));
        let mut activations = compute_activations(&network, &INPUTS);
        let mut before = ReferenceWeights::from(network.weights());
        let rates = LearningRates {
            embedding: 1.0,
            embedding_factors: None,
            output: 1.0,
            sparsity_penalty: 0.0,
        };
        let target = Target { output: Some(OutputId(2)), head_gradient: 0.0 };
        run_backward_pass(&mut network.layers, &INPUTS, target, rates, &mut activations);
        let mut after = ReferenceWeights::from(network.weights());
        assert!(after.input.row(0).iter().all(|&weight| weight == 0.0));
        for get_weight in accessors {
            for index in (0..256).step_by(7) {
                let update =
                    f64::from(*get_weight(&mut after, index) - *get_weight(&mut before, index));
                let compute_log_likelihood = |perturbation: f32| {
                    let mut perturbed = before.clone();
                    *get_weight(&mut perturbed, index) += perturbation;
                    compute_reference_log_probabilities(&perturbed)[2]
                };
                let gradient =
                    (compute_log_likelihood(1e-5) - compute_log_likelihood(-1e-5)) / 2e-5;
                assert!((update - gradient).abs() < 2e-3, "update {update}, gradient {gradient}");
            }
        }
    }
}

#[test]
fn exception_units_fit_all_patterns_when_capacity_is_insufficient() {
    for pattern_count in [0, 300, 6000] {
        let mut optimizer = create_optimizer(pattern_count, 1, &CancellationToken::default());
        optimizer.pretrain(&mut MockCallbacks::default()).unwrap();
        let status = EpsilonSchedule::default().run_to_completion(&mut optimizer);
        assert_eq!(status, Ok(RoundStatus::Done));
        let mut activations = Activations::default();
        for index in 0..pattern_count as usize {
            let (pattern, target) = optimizer.patterns().get(index);
            optimizer.network().run_forward(pattern, Temperature::Low, &mut activations);
            assert!(1.0 - activations.get_probability(target) < EPSILON_LEVELS[5]);
        }
    }
}

#[test]
fn multithreaded_pretraining_is_deterministic() {
    let train_embeddings = || {
        let mut optimizer = create_optimizer(17_000, 2, &CancellationToken::default());
        optimizer.pretrain(&mut MockCallbacks::default()).unwrap();
        optimizer.network().weights().input.into_owned()
    };
    assert_eq!(train_embeddings(), train_embeddings());
}

#[test]
fn cancelled_pretraining_resumes_at_the_next_epoch() {
    let cancellation = CancellationToken::default();
    let mut optimizer = create_optimizer(100, 1, &cancellation);
    let mut callbacks =
        MockCallbacks { cancellation: cancellation.clone(), ..MockCallbacks::default() };
    assert_eq!(optimizer.pretrain(&mut callbacks), Err(Cancelled));
    assert_eq!(optimizer.errors(), None);
    cancellation.set_cancelled(false);
    let total_epochs =
        create_optimizer(100, 1, &cancellation).pretrain(&mut MockCallbacks::default()).unwrap();
    assert_eq!(optimizer.pretrain(&mut MockCallbacks::default()), Ok(total_epochs - 1));
}

#[test]
fn error_state_head_detects_error_states_and_survives_export() {
    let error_state = [2, 3, 4].map(InputId);
    let gold_state = [2, 13, 24].map(InputId);
    let mut optimizer = create_optimizer(6000, 1, &CancellationToken::default());
    let mut callbacks =
        MockCallbacks { error_states: error_state.repeat(1000), ..MockCallbacks::default() };
    optimizer.pretrain(&mut callbacks).unwrap();
    let restored = build_network(&optimizer.network().weights());
    let [error_state_score, gold_state_score] = [error_state, gold_state]
        .map(|inputs| compute_activations(&restored, &inputs).gold_state_probability());
    assert_eq!(
        error_state_score,
        compute_activations(optimizer.network(), &error_state).gold_state_probability()
    );
    assert!(error_state_score < 0.5, "error state scored {error_state_score}");
    assert!(gold_state_score > 0.5, "gold state scored {gold_state_score}");
}

#[test]
fn error_state_head_stays_disabled_without_error_states() {
    let mut optimizer = create_optimizer(17_000, 2, &CancellationToken::default());
    optimizer.pretrain(&mut MockCallbacks::default()).unwrap();
    assert_eq!(optimizer.network().weights().error_state_head, None);
    let activations = compute_activations(optimizer.network(), &[2, 3, 4].map(InputId));
    assert_eq!(activations.gold_state_probability(), 1.0);
}

#[test]
fn pretraining_restarts_once_4_percent_of_the_patterns_are_incremental() {
    let mut optimizer = create_optimizer(96, 1, &CancellationToken::default());
    let mut incremental_counts = Vec::new();
    for key in 96..102 {
        optimizer.pretrain(&mut MockCallbacks::default()).unwrap();
        let pattern = Pattern { inputs: &[1, 11, 21].map(InputId), key };
        optimizer.update_patterns(|_, patterns| patterns.push(pattern, OutputId(0), false));
        incremental_counts.push(optimizer.network().incremental_pattern_count);
    }
    assert_eq!(incremental_counts, [0, 1, 2, 3, 0, 1]);
}

#[test]
fn all_instruction_sets_give_identical_weights() {
    let train_weights = |level| {
        let mut network = build_network(&generate_weights(1, 150));
        let mut activations =
            Activations { instruction_set: InstructionSet(level), ..Activations::default() };
        let rates = LearningRates {
            embedding: 0.1,
            embedding_factors: None,
            output: 0.1,
            sparsity_penalty: 0.001,
        };
        for output in (0..20).map(OutputId) {
            let target = Target { output: Some(output), head_gradient: 0.1 };
            run_forward_pass(&network.layers, &INPUTS, None, 1.0, &mut activations);
            run_backward_pass(&mut network.layers, &INPUTS, target, rates, &mut activations);
        }
        ReferenceWeights::from(network.weights())
    };
    let best_level = Level::new();
    let levels = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best_level.as_avx2().map(Level::Avx2),
    ];
    for level in levels.into_iter().flatten() {
        assert_eq!(train_weights(level), train_weights(best_level), "{level:?}");
    }
}
