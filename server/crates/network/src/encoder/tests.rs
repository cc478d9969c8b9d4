//! Checks the gradient against finite differences, and inference against training.

use fastrand::Rng;
use ndarray::Array2;

use super::backpropagation::{Gradient, backpropagate_batch};
use super::dropout::Dropout;
use super::parameters::Parameters;
use super::perturbation::compute_perturbation;
use super::softmax::LABEL_SMOOTHING;
use super::weight_matrix::initialize_uniformly;
use super::*;

const POSITION_KINDS: [PositionKind; 2] = [PositionKind::Token, PositionKind::Boundary];

fn create_network(position_kind: PositionKind, random: &mut Rng) -> EncoderNetwork {
    let shape = EncoderShape {
        feature_count: 9,
        embedding_size: 8,
        vector_size: 3,
        layer_count: 2,
        lstm_size: 16,
        pointer_size: 6,
        decision_count: 5,
        tag_count: 4,
        position_kind,
    };
    let mut network = EncoderNetwork::new(shape, random);
    for matrix in network.parameters.iter_matrices_mut().chain([&mut network.embeddings]) {
        initialize_uniformly(matrix, 0.5, random);
    }
    network
}

fn create_example(length: usize, random: &mut Rng) -> Example {
    let tokens = (0..length).map(|_| (0..2).map(|_| random.u32(..9)).collect()).collect();
    let vectors = Some(Array2::from_shape_fn((length, 3), |_| random.f32()));
    let mut example = Example { sequence: Sequence { tokens, vectors }, ..Example::default() };
    let last = length - 1;
    for source in 0..last {
        example.pointers.push(Pointer {
            source,
            candidates: 0..last,
            target: random.usize(..last),
        });
        example.tags.push(Tag { token: source, target: random.usize(..4) });
        let positions = [(); DECISION_SLOT_COUNT].map(|()| random.usize(..last));
        let features = [random.u32(..9)].into_iter().collect();
        example.decisions.push((Decision { positions, features }, random.usize(..5)));
    }
    example
}

fn compute_gradient(network: &EncoderNetwork, examples: &[Example], rate: f32) -> (f32, Gradient) {
    let parameters = Parameters::new(network.shape);
    let mut gradient = Gradient { embeddings: Default::default(), parameters };
    let mut dropout = Dropout { rate, random: Rng::with_seed(2) };
    (backpropagate_batch(network, examples, None, &mut dropout, &mut gradient).0, gradient)
}

#[test]
fn gradient_of_each_matrix_equals_its_finite_difference() {
    let mut random = Rng::with_seed(1);
    for position_kind in POSITION_KINDS {
        let network = create_network(position_kind, &mut random);
        let examples = [4, 7, 2].map(|length| create_example(length, &mut random));
        let (_, gradient) = compute_gradient(&network, &examples, 0.2);
        let mut embedding_gradient = Array2::zeros(network.embeddings.dim());
        for (feature, row) in gradient.embeddings.iter_rows() {
            embedding_gradient.row_mut(feature).assign(&ndarray::aview1(row));
        }
        let matrices = gradient.parameters.iter_matrices().chain([&embedding_gradient]);
        for (index, direction) in matrices.enumerate() {
            let norm = direction.pow2().sum().sqrt();
            let compute_loss = |distance: f32| {
                let mut moved = network.clone();
                let matrices = moved.parameters.iter_matrices_mut();
                let matrix = matrices.chain([&mut moved.embeddings]).nth(index).unwrap();
                matrix.scaled_add(distance / norm, direction);
                compute_gradient(&moved, &examples, 0.2).0
            };
            let slope = (compute_loss(0.01) - compute_loss(-0.01)) / 0.02;
            assert!((slope / norm - 1.0).abs() < 0.03, "matrix {index}: {slope} and {norm}");
        }
    }
}

#[test]
fn loss_of_a_batch_equals_that_of_inference_on_each_sequence() {
    let mut random = Rng::with_seed(3);
    for position_kind in POSITION_KINDS {
        let network = create_network(position_kind, &mut random);
        let examples = [3, 9, 5, 9].map(|length| create_example(length, &mut random));
        let mut expected = 0.0;
        let mut add_loss = |probabilities: &[f32], target: usize| {
            let mean = probabilities.iter().map(|value| value.ln()).sum::<f32>()
                / probabilities.len() as f32;
            expected -=
                (1.0 - LABEL_SMOOTHING) * probabilities[target].ln() + LABEL_SMOOTHING * mean;
        };
        for Example { sequence, pointers, decisions, tags } in &examples {
            let mut encoding = network.encode_sequence(sequence);
            for Pointer { source, candidates, target } in pointers {
                let row = &mut encoding.pointer_logits.row(*source).to_vec()[candidates.clone()];
                apply_softmax(row);
                add_loss(row, *target);
            }
            for (decision, target) in decisions {
                add_loss(encoding.predict_decision(decision), *target);
            }
            let tag_probabilities = network.predict_tags(sequence);
            for tag in tags {
                add_loss(&tag_probabilities.row(tag.token).to_vec(), tag.target);
            }
        }
        let (loss, _) = compute_gradient(&network, &examples, 0.0);
        assert!((loss - expected).abs() < 0.01, "{loss} and {expected}");
    }
}

#[test]
fn perturbation_raises_the_loss_by_its_product_with_the_gradient() {
    let mut random = Rng::with_seed(5);
    let network = create_network(PositionKind::Token, &mut random);
    let examples = [4, 7, 2].map(|length| create_example(length, &mut random));
    let (_, mut gradient) = compute_gradient(&network, &examples, 0.0);
    let mut run_batch = |perturbation| {
        let mut dropout = Dropout { rate: 0.2, random: Rng::with_seed(2) };
        backpropagate_batch(&network, &examples, perturbation, &mut dropout, &mut gradient)
    };
    let (loss, token_gradient) = run_batch(None);
    let perturbation = compute_perturbation(token_gradient.clone(), &examples, 0.01);
    assert!((perturbation.pow2().mean().unwrap().sqrt() - 0.01).abs() < 1e-5);
    let (increase, expected) =
        (run_batch(Some(&perturbation)).0 - loss, (token_gradient * &perturbation).sum());
    assert!((increase / expected - 1.0).abs() < 0.1, "{increase} and {expected}");
}

#[test]
fn training_memorizes_a_batch() {
    let mut random = Rng::with_seed(4);
    let network = create_network(PositionKind::Token, &mut random);
    let examples = [6, 8].map(|length| create_example(length, &mut random));
    let hyperparameters = EncoderHyperparameters {
        learning_rate: 0.02,
        embedding_learning_rate: 0.1,
        weight_decay: 0.0,
        dropout_rate: 0.0,
        perturbation_size: 0.1,
    };
    let mut optimizer = EncoderOptimizer::new(network, hyperparameters, random);
    for step in 0..100_u8 {
        optimizer.train_batch(&examples, 1.0 - f32::from(step) / 100.0);
    }
    for Example { sequence, tags, .. } in &examples {
        let probabilities = optimizer.network().predict_tags(sequence);
        assert!(
            tags.iter().all(|tag| probabilities[(tag.token, tag.target)] > 0.8),
            "{probabilities}"
        );
    }
}
