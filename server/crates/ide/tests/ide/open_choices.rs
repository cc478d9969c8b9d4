//! The quick fixes that decide a disagreement between annotators.

use crate::fixture::Fixture;

const TRAINING_CORPUS: &str = "//- train.mrg\n(S (NP (N cats)) (V sleep))\n";
const OPEN_FILE: &str = "//- a.mrg
# alternative ann = (S (ADVP (N dogs)) (V bark))
# alternative bob = (S (PP (N dogs)) (V bark))
(S (AD$0VP (N dogs)) (V bark))
";

#[test]
fn choice_of_each_annotator_and_of_the_parser_is_a_fix() {
    let (fixture, model) = (Fixture::new(OPEN_FILE), Fixture::new(TRAINING_CORPUS).train_model());
    let actions = fixture.collect_actions(fixture.cursor_offset, Some(&model));
    let expected = [
        ("Keep the category of ADVP “dogs” (ann)", "ADVP"),
        ("Take category of PP “dogs”: ADVP → PP (bob)", "PP"),
        ("Take category of NP “dogs”: ADVP → NP (the parser)", "NP"),
    ];
    for (index, (title, label)) in expected.into_iter().enumerate() {
        assert_eq!(actions[index].title, title);
        let text = fixture.apply_action(&actions[index], &model).unwrap();
        assert_eq!(text, format!("(S ({label} (N dogs)) (V bark))\n"));
    }
}
