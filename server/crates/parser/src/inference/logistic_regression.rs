//! Logistic regression over a few features, by Newton's method.

/// The number of features, including the constant one.
pub(crate) const FEATURE_COUNT: usize = 5;

const MAX_ITERATIONS: usize = 25;

/// Fitting stops when no weight changes by this much.
const CONVERGENCE_THRESHOLD: f64 = 1e-3;

type Vector = [f64; FEATURE_COUNT];
type Matrix = [Vector; FEATURE_COUNT];

/// A weight for each feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LogisticModel {
    pub weights: [f32; FEATURE_COUNT],
}

/// A feature vector with its binary label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LabelledExample {
    pub features: [f32; FEATURE_COUNT],
    pub is_positive: bool,
}

impl LogisticModel {
    /// Fits a model to `examples`. Each weight has a normal prior with its mean in `prior_weights` and
    /// a variance of 1 / `prior_precision`, which keeps it finite when all examples have the same label.
    pub fn from_examples<'a>(
        examples: impl Iterator<Item = &'a LabelledExample> + Clone,
        prior_weights: Vector,
        prior_precision: f64,
    ) -> Self {
        let mut weights = [0.0; FEATURE_COUNT];
        for _ in 0..MAX_ITERATIONS {
            let mut gradient: Vector = std::array::from_fn(|index| {
                prior_precision * (prior_weights[index] - weights[index])
            });
            let mut hessian: Matrix = std::array::from_fn(|row| {
                std::array::from_fn(|column| prior_precision * f64::from(row == column))
            });
            for example in examples.clone() {
                let features = example.features.map(f64::from);
                let probability = compute_probability(weights, features);
                for (index, feature) in features.into_iter().enumerate() {
                    gradient[index] += (f64::from(example.is_positive) - probability) * feature;
                    let scale = probability * (1.0 - probability) * feature;
                    add_scaled_vector(&mut hessian[index], features, scale);
                }
            }
            let step = solve_linear_system(hessian, gradient);
            // A full step can overshoot where the loss is nearly flat.
            let max_change = step.iter().fold(0.0, |max, change| change.abs().max(max));
            add_scaled_vector(&mut weights, step, 1.0 / max_change.max(1.0));
            if max_change < CONVERGENCE_THRESHOLD {
                break;
            }
        }
        Self { weights: weights.map(|weight| weight as f32) }
    }

    /// Returns the probability that an example with `features` is positive.
    pub fn predict_probability(self, features: [f32; FEATURE_COUNT]) -> f32 {
        compute_probability(self.weights.map(f64::from), features.map(f64::from)) as f32
    }
}

fn compute_probability(weights: Vector, features: Vector) -> f64 {
    let logit: f64 = weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum();
    1.0 / (1.0 + (-logit).exp())
}

/// Adds `scale` times `addend` to `sum`.
fn add_scaled_vector(sum: &mut Vector, addend: Vector, scale: f64) {
    for (element, value) in sum.iter_mut().zip(addend) {
        *element += scale * value;
    }
}

/// Returns `x` such that `matrix` times `x` is `right_side`, by Gauss-Jordan elimination. `matrix`
/// must be positive definite, so that no pivoting is needed.
fn solve_linear_system(mut matrix: Matrix, mut right_side: Vector) -> Vector {
    for pivot in 0..FEATURE_COUNT {
        let pivot_row = matrix[pivot];
        for row in (0..FEATURE_COUNT).filter(|&row| row != pivot) {
            let scale = -matrix[row][pivot] / pivot_row[pivot];
            add_scaled_vector(&mut matrix[row], pivot_row, scale);
            right_side[row] += scale * right_side[pivot];
        }
    }
    std::array::from_fn(|row| right_side[row] / matrix[row][row])
}
