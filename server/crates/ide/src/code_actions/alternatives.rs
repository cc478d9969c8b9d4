//! Ranks and describes the trees that the parser finds besides its best one.

use treewright_base::format_quantity;
use treewright_diff::TreeDifference;
use treewright_lint::messages::describe_node;
use treewright_parser::{Model, Parse, ParseRequest};
use treewright_syntax::{Tree, Word};

/// The number of trees that are proposed in addition to the best.
const ALTERNATIVE_COUNT: usize = 3;

/// Returns the parses for `request` other than `best_parse` with their probabilities, in descending
/// order. They exclude each other, so none exceeds that of `best_parse` and all add up to at most 1.
pub(super) fn rank_alternatives(
    model: &Model,
    request: &ParseRequest<'_>,
    best_parse: &Parse,
) -> Vec<(Parse, f32)> {
    let compute_log_score = |parse: &Parse| -> f32 {
        parse.confidence.steps.iter().map(|step| step.max(f32::MIN_POSITIVE).ln()).sum()
    };
    let best_log_score = compute_log_score(best_parse);
    let mut alternatives: Vec<(Parse, f32)> = model
        .parse_n_best(request, ALTERNATIVE_COUNT + 1)
        .into_iter()
        .filter(|parse| parse.tree != best_parse.tree)
        .take(ALTERNATIVE_COUNT)
        .map(|parse| {
            let ratio = (compute_log_score(&parse) - best_log_score).min(0.0).exp();
            (parse, ratio)
        })
        .collect();
    alternatives.sort_by(|(_, left), (_, right)| right.total_cmp(left));
    let ratio_sum: f32 = alternatives.iter().map(|(_, ratio)| ratio).sum();
    let best_probability = best_parse.confidence.sentence;
    let scale = best_probability.min((1.0 - best_probability) / ratio_sum);
    alternatives.into_iter().map(|(parse, ratio)| (parse, ratio * scale)).collect()
}

/// Describes the nodes that `tree` adds to `reference_tree`, or else those that it removes. Returns
/// `None` if the trees are equal.
pub(super) fn describe_difference(
    words: &[Word],
    tree: &Tree,
    reference_tree: &Tree,
) -> Option<String> {
    describe_added_nodes(words, tree, reference_tree)
        .or_else(|| Some(format!("no {}", describe_added_nodes(words, reference_tree, tree)?)))
}

/// Describes the first node of `tree` that `reference_tree` lacks, and counts the others.
fn describe_added_nodes(words: &[Word], tree: &Tree, reference_tree: &Tree) -> Option<String> {
    let difference_mask = TreeDifference::compute_mask(tree, reference_tree);
    let mut descriptions = (0..difference_mask.len())
        .filter(|&node| difference_mask[node])
        .filter_map(|node| describe_node(words, tree, node));
    let (_, first) = descriptions.next()?;
    Some(match descriptions.count() {
        0 => first,
        remaining_count => {
            format!("{first}, and {}", format_quantity(remaining_count, "more change"))
        }
    })
}
