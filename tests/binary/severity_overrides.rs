//! The effect of the `[severity]` setting on the commands.

use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

#[test]
fn exit_status_of_check_follows_the_overridden_severity() {
    let project = TestProject::new(&[("a.wca", &format!("{DOG_SENTENCE}\n{MISLABELED_SENTENCE}"))]);
    for (level, expected_status) in [("error", 1), ("warning", 1), ("info", 0), ("off", 0)] {
        project.write_file("treewright.toml", format!("[severity]\ncontradiction = \"{level}\"\n"));
        assert_eq!(project.run_command(&["check"]).status, expected_status, "{level}");
    }
}

#[test]
fn unreadable_sentences_are_reported_at_every_overridden_severity() {
    let project = TestProject::new(&[("a.mrg", "(S (N dogs) (V bark))\n(S (N cats)\n")]);
    for level in ["warning", "info", "off"] {
        project.write_file("treewright.toml", format!("[severity]\nsyntax = \"{level}\"\n"));
        for arguments in [&["convert", ".", "--to", "wca"][..], &["waive", "--prune"]] {
            let message = project.run_expecting_failure(arguments);
            assert!(message.contains("error[syntax]"), "{level}: {message}");
        }
        let training_notes = project.run_command(&["train", "-o", "model"]).stderr;
        assert!(training_notes.contains("error[syntax]"), "{level}: {training_notes}");
    }
}
