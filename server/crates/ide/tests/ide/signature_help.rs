//! The parser state at the cursor.

use insta::assert_snapshot;
use treewright_ide::compute_signature_help;

use crate::corpora::{BRACKETS_CORPUS, WCA_CORPUS};
use crate::fixture::{Fixture, mask_percentages};

/// Returns the stack, the input and the best next action at the cursor of `fixture_text`.
fn format_signature(fixture_text: &str) -> String {
    let fixture = Fixture::new(fixture_text);
    let model = fixture.train_model();
    let help =
        compute_signature_help(fixture.context(), fixture.cursor_offset, Some(&model)).unwrap();
    let best_action = help.next_actions.as_ref().and_then(|actions| actions.split(" · ").next());
    mask_percentages(&format!("{} * {} | {}", help.stack, help.input, best_action.unwrap_or("")))
}

#[test]
fn signature_shows_the_stack_and_the_input() {
    assert_snapshot!(format_signature(&format!("{WCA_CORPUS}//- a.wca\nthe art shift\ndog n shift red$0\nran _\n")), @r"art “the”  n “dog” * v “ran” | Next: reduce np N%");
    assert_snapshot!(format_signature(&format!("{WCA_CORPUS}//- a.wca\nfirst n shift\n\nthe art shift\ndog n shift reduce np$0\nran v shift\n")), @r"np “the dog” * v “ran” | Next: shift N%");
    assert_snapshot!(format_signature(&BRACKETS_CORPUS.replace("(N cat))))", "(N c$0at))))")), @r"NP “the dog”  V “saw”  NP… “a big” * N “cat” |");
}
