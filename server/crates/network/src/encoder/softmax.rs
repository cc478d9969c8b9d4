//! The softmax function, and the gradient of its cross-entropy loss.

/// The part of a target's probability that is spread over all outputs. It keeps the encoder from
/// becoming so confident that it overrules any network that it is combined with.
pub(super) const LABEL_SMOOTHING: f32 = 0.1;

/// The lower bound of a logit relative to the maximum, which avoids subnormal probabilities.
const MIN_RELATIVE_LOGIT: f32 = -30.0;

/// Replaces `logits` with their probabilities, and returns the logarithm of the normalizer.
pub fn apply_softmax(logits: &mut [f32]) -> f32 {
    let max_logit = logits.iter().copied().fold(f32::MIN, f32::max);
    let mut normalizer = 0.0;
    for logit in logits.iter_mut() {
        *logit = (*logit - max_logit).max(MIN_RELATIVE_LOGIT).exp();
        normalizer += *logit;
    }
    let scale = normalizer.recip();
    logits.iter_mut().for_each(|logit| *logit *= scale);
    max_logit + normalizer.ln()
}

/// Replaces `logits` with the gradient of their cross-entropy for the smoothed `target`, and returns
/// that loss.
pub(super) fn backpropagate_cross_entropy(logits: &mut [f32], target: usize) -> f32 {
    let uniform_part = LABEL_SMOOTHING / logits.len() as f32;
    let expected_logit =
        (1.0 - LABEL_SMOOTHING) * logits[target] + uniform_part * ndarray::aview1(logits).sum();
    let loss = apply_softmax(logits) - expected_logit;
    logits.iter_mut().for_each(|probability| *probability -= uniform_part);
    logits[target] -= 1.0 - LABEL_SMOOTHING;
    loss
}
