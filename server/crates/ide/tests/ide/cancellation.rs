//! Each corpus-wide feature returns `Cancelled` while its token is set, and a result otherwise.

use treewright_base::{CancellationToken, Cancelled};
use treewright_ide::{
    CodeActionEffect, RenameError, UncertaintyQueue, compute_corpus_fix_edits,
    compute_rename_edits, find_references,
};

use crate::corpora::WCA_CORPUS;
use crate::fixture::Fixture;

fn create_token(is_cancelled: bool) -> CancellationToken {
    let token = CancellationToken::default();
    token.set_cancelled(is_cancelled);
    token
}

#[test]
fn name_and_window_references_can_be_cancelled() {
    for target in ["dog", "reduce np"] {
        let fixture = Fixture::new(&WCA_CORPUS.replacen(target, &format!("$0{target}"), 1));
        let count_references = |is_cancelled| {
            find_references(fixture.context(), fixture.cursor_offset, &create_token(is_cancelled))
                .map(|references| references.unwrap().locations.len())
        };
        assert_eq!(count_references(true), Err(Cancelled), "{target}");
        assert_eq!(count_references(false), Ok(2), "{target}");
    }
}

#[test]
fn rename_can_be_cancelled() {
    let fixture = Fixture::new(&WCA_CORPUS.replacen("np", "$0np", 1));
    let count_edits = |is_cancelled| {
        let token = create_token(is_cancelled);
        compute_rename_edits(fixture.context(), fixture.cursor_offset, "dp", &token)
            .map(|file_edits| file_edits[0].edits.len())
    };
    assert_eq!(count_edits(true), Err(RenameError::Cancelled(Cancelled)));
    assert_eq!(count_edits(false), Ok(2));
}

#[test]
fn corpus_wide_contradiction_fix_can_be_cancelled() {
    let minority = WCA_CORPUS.replace("trained", "a").replace("np", "vp").replacen("vp", "$0vp", 1);
    let majority = WCA_CORPUS.replace("trained", "b");
    let fixture = Fixture::new(&format!("{WCA_CORPUS}{majority}{minority}"));
    let actions = fixture.collect_actions(fixture.cursor_offset, None);
    let fix = actions.iter().find_map(|action| match action.effect {
        CodeActionEffect::FixCorpus(fix) => Some(fix),
        _ => None,
    });
    let count_files = |is_cancelled| {
        compute_corpus_fix_edits(fixture.context(), fix.unwrap(), None, &create_token(is_cancelled))
            .map(|file_edits| file_edits.len())
    };
    assert_eq!(count_files(true), Err(Cancelled));
    assert_eq!(count_files(false), Ok(1));
}

#[test]
fn cancelled_uncertainty_search_marks_no_sentence_as_visited() {
    let fixture = Fixture::new(&format!("{WCA_CORPUS}//- a.wca\nfirst n\n\nsecond n\n"));
    let (context, mut queue) = (fixture.context(), UncertaintyQueue::default());
    let mut get_next_form = |is_cancelled| {
        queue
            .visit_next_sentence(context.corpus, context.lints, None, &create_token(is_cancelled))
            .map(|sentence| sentence.unwrap().words()[0].form.as_str())
    };
    assert_eq!(get_next_form(true), Err(Cancelled));
    assert_eq!(get_next_form(false), Ok("first"));
}
