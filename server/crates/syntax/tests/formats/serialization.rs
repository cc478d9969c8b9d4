//! The serialized names that model files depend on.

use serde_json::{json, to_value};
use treewright_syntax::{Action, ClassColumn, ConlluConventions, Format};

#[test]
fn action_names_are_stable() {
    use Action::{Left, Reduce, Right, Shift, Stop, Swap, Unary};
    let label = "x".into();
    let actions = [Shift, Reduce(label), Unary(label), Left(label), Right(label), Swap, Stop];
    let expected = json!([
        "shift", {"reduce": "x"}, {"unary": "x"}, {"left": "x"}, {"right": "x"}, "swap", "stop"
    ]);
    assert_eq!(to_value(actions).unwrap(), expected);
}

#[test]
fn format_names_are_stable() {
    for (format, expected) in
        [(Format::Wca, "wca"), (Format::Brackets, "brackets"), (Format::Conllu, "conllu")]
    {
        assert_eq!(to_value(format).unwrap(), expected);
        assert_eq!(format.name(), expected);
    }
}

#[test]
fn conllu_convention_names_are_stable() {
    for (class_column, name) in [(ClassColumn::Upos, "upos"), (ClassColumn::Xpos, "xpos")] {
        let conventions = ConlluConventions { class_column, root_relation: "ROOT".into() };
        let expected = json!({"class_column": name, "root_relation": "ROOT"});
        assert_eq!(to_value(conventions).unwrap(), expected);
    }
}
