//! The order in which unfinished sentences are visited.

use treewright_base::CancellationToken;
use treewright_ide::UncertaintyQueue;

use crate::corpora::WCA_CORPUS;
use crate::fixture::Fixture;

/// Returns the first word of each of the first three sentences that a new queue visits.
fn collect_visited_forms(fixture_text: &str) -> [Option<&'static str>; 3] {
    let fixture = Fixture::new(fixture_text);
    let (context, model) = (fixture.context(), fixture.train_model());
    let (mut queue, token) = (UncertaintyQueue::default(), CancellationToken::default());
    std::array::from_fn(|_| {
        let sentence =
            queue.visit_next_sentence(context.corpus, context.lints, Some(&model), &token);
        sentence.unwrap().map(|sentence| sentence.words()[0].form.as_str())
    })
}

#[test]
fn queue_starts_with_the_least_certain_sentence_and_wraps_around() {
    let text = format!("{WCA_CORPUS}//- a.wca\nthe art\ndog n\nran v\n\nodd q\nwords r\nhere q\n");
    assert_eq!(collect_visited_forms(&text), ["odd", "the", "odd"].map(Some));
}

#[test]
fn queue_is_empty_if_all_sentences_are_finished() {
    assert_eq!(collect_visited_forms(WCA_CORPUS), [None; 3]);
}
