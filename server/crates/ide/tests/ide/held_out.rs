//! Held-out predictions in hints and hovers.

use treewright_base::TextRange;
use treewright_ide::{HintSettings, TreeFormat, compute_hover, compute_inlay_hints};

use crate::fixture::{Fixture, mask_percentages};

fn format_tree(noun: &str, verb: &str, verb_phrase_label: &str) -> String {
    format!(
        "(S (NP-SBJ (DT the) (NN {noun})) ({verb_phrase_label} (VBD {verb}) (NP (DT a) (NN cake))))\n"
    )
}

#[test]
fn held_out_prediction_differs_where_the_parser_has_memorized_an_error() {
    let correct_trees: String = (0..320)
        .map(|index| format_tree(&format!("n{}", index / 16), &format!("v{}", index % 16), "VP"))
        .collect();
    let incorrect_tree = format_tree("n0", "ate", "PP");
    let mut fixture =
        Fixture::new(&format!("//- a.mrg\n{correct_trees}//- b.mrg\n{incorrect_tree}"));
    fixture.run_audit();
    let (context, model) = (fixture.context(), fixture.train_model());
    let hints = compute_inlay_hints(
        context,
        TextRange::new(0, 1000),
        Some(&model),
        HintSettings::default(),
    );
    insta::assert_snapshot!(mask_percentages(&hints[0].text), @r"? N% likely, from the other sentences: (S (NP-SBJ the n0) (VP ate (NP a cake)))");
    let hover = compute_hover(context, 1, Some(&model), TreeFormat::Text).unwrap();
    assert!(format!("{hover:?}").contains("The other sentences suggest VP over “ate a cake”"));
    let view = treewright_ide::compute_tree_view(context, 1, Some(&model)).unwrap();
    assert!(view.parsed.unwrap().heading.starts_with("The other sentences suggest"));
}
