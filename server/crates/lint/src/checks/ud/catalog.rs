//! The table of the validation tests. Their IDs, levels and severities are those of UD's official
//! validator. Each row generates a variant of [`Test`], a descriptor and a manual page.

use treewright_base::{Code, Severity};

use crate::check::{LintConstructor, LintDescriptor};

/// Each row has the variant, ID, level, severity and guideline page, then a description of one
/// violation, in which `{N}` quotes its Nth range, and then the rule.
macro_rules! define_tests {
    ($($name:ident $id:literal $level:literal $severity:ident $page:literal
        $problem:literal $rule:literal;)*) => {
        /// A validation test.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Test { $($name),* }

        /// The level and the message template of each test.
        const DETAILS: &[(u8, &str)] = &[$(($level, concat!($problem, " ", $rule))),*];

        /// The descriptor of each test, by level.
        pub const TEST_DESCRIPTORS: &[LintDescriptor] = &[$(LintDescriptor {
            code: Code::new(concat!("ud/", $id)),
            default_severity: Severity::$severity,
            manual_page: concat!(
                "## ud/", $id, "\n\n", $rule, "\n\nLevel ", $level, " of UD validation. See the ",
                "[guideline](https://universaldependencies.org/", $page, ".html).\n"
            ),
            is_waivable: true,
            needs_model: false,
            constructor: LintConstructor::Shared,
        }),*];
    };
}

impl Test {
    pub fn descriptor(self) -> &'static LintDescriptor {
        &TEST_DESCRIPTORS[self as usize]
    }

    pub fn level(self) -> u8 {
        DETAILS[self as usize].0
    }

    pub fn message_template(self) -> &'static str {
        DETAILS[self as usize].1
    }
}

define_tests! {
    InvalidLine "invalid-line" 1 Error "format"
        "The line {0} is neither a comment nor a row."
        "A line starts with `#` or with an ID, and nothing precedes that.";
    MisplacedComment "misplaced-comment" 1 Error "format"
        "The comment {0} is below the start of its sentence."
        "Comments precede the first row.";
    PseudoEmptyLine "pseudo-empty-line" 1 Error "format"
        "This line contains only whitespace."
        "The line after a sentence is completely empty.";
    EmptySentence "empty-sentence" 1 Error "format"
        "This blank line ends no sentence."
        "One blank line follows the rows of each sentence, and there are no others.";
    MissingEmptyLine "missing-empty-line" 1 Error "format"
        "The file ends without a blank line."
        "A blank line follows every sentence, including the last.";
    NonUnixNewline "non-unix-newline" 1 Error "format"
        "This line ends in a carriage return."
        "Lines end in LF alone. Convert the line endings of the file.";
    NumberOfColumns "number-of-columns" 1 Error "format"
        "The row {0} has the wrong number of columns."
        "A row has ten columns, with one tab between them.";
    UnicodeNormalization "unicode-normalization" 1 Error "format"
        "{0} is not normalized."
        "Text is in Unicode's normalization form C.";
    EmptyColumn "empty-column" 1 Error "format"
        "This column is empty."
        "A column without a value contains `_`.";
    InvalidWhitespace "invalid-whitespace" 1 Error "format"
        "{0} contains whitespace."
        "Only FORM, LEMMA and MISC may contain it.";
    InvalidWhitespaceMwt "invalid-whitespace-mwt" 1 Error "format"
        "The multiword token {0} contains whitespace."
        "A multiword token is one orthographic word.";
    LeadingWhitespace "leading-whitespace" 1 Error "format"
        "{0} starts with whitespace."
        "A value starts directly after its tab.";
    TrailingWhitespace "trailing-whitespace" 1 Error "format"
        "{0} ends in whitespace."
        "A value ends directly before its tab or line ending.";
    RepeatedWhitespace "repeated-whitespace" 1 Error "format"
        "{0} contains consecutive whitespace characters."
        "The parts of a value are separated by one space.";
    InvalidWordId "invalid-word-id" 1 Error "format"
        "{0} is not an ID."
        "An ID is a number from 1, a range such as `3-4`, or an empty node such as `8.1`.";
    WordIdSequence "word-id-sequence" 1 Error "format"
        "The ID {0} is out of sequence."
        "Words are numbered from 1 without gaps.";
    MisplacedWordInterval "misplaced-word-interval" 1 Error "format"
        "The range {0} is below its first word."
        "A multiword token precedes its words.";
    ReversedWordInterval "reversed-word-interval" 1 Error "format"
        "The range {0} ends before it starts."
        "A range names its first word and then its last.";
    WordIntervalOut "word-interval-out" 1 Error "format"
        "The ID {0} exceeds the number of words."
        "An ID refers only to words of its sentence.";
    OverlappingWordIntervals "overlapping-word-intervals" 1 Error "format"
        "The range {0} overlaps another."
        "A word is part of at most one multiword token.";
    MisplacedEmptyNode "misplaced-empty-node" 1 Error "format"
        "The empty node {0} is out of sequence."
        "The nodes `8.1`, `8.2` and so on directly follow word 8.";
    InvalidHead "invalid-head" 2 Error "format"
        "The head {0} is not a valid number."
        "HEAD is the ID of a word, or 0 for the root.";
    UnknownHead "unknown-head" 2 Error "format"
        "No word has the ID {0}."
        "HEAD refers to a word of the same sentence.";
    InvalidDeps "invalid-deps" 2 Error "format"
        "{0} is not an enhanced arc."
        "DEPS is `_`, or a list of `head:relation` separated by vertical bars.";
    InvalidEhead "invalid-ehead" 2 Error "format"
        "The enhanced head {0} is not an ID."
        "A head in DEPS is 0, or the ID of a word or empty node.";
    UnknownEhead "unknown-ehead" 2 Error "format"
        "No word or empty node has the ID {0}."
        "A head in DEPS refers to a node of the same sentence.";
    HeadSelfLoop "head-self-loop" 2 Error "format"
        "{1} is its own head."
        "The heads of a sentence form a tree.";
    MultipleRoots "multiple-roots" 2 Error "format"
        "{1} is a second root, after {2}."
        "Exactly one word has the head 0.";
    NonTree "non-tree" 2 Error "format"
        "Following the heads from {1} never reaches the root."
        "The heads of a sentence form a tree, without a cycle.";
    MwtNonemptyField "mwt-nonempty-field" 2 Error "format"
        "The multiword token {1} has the annotation {0}."
        "A multiword token has only FORM, MISC and the feature `Typo=Yes`.";
    EmptyNodeNonemptyField "empty-node-nonempty-field" 2 Error "format"
        "The empty node {1} has the basic annotation {0}."
        "An empty node is attached in DEPS, and has `_` in HEAD and DEPREL.";
    UnknownUpos "unknown-upos" 2 Error "u/pos/index"
        "The tag {0} of {1} is not universal."
        "UPOS is one of the 17 universal tags.";
    EmptyStringInXpos "empty-string-in-xpos" 2 Error "format"
        "The XPOS of {1} is empty."
        "A word without an XPOS has `_` in that column.";
    InvalidFeature "invalid-feature" 2 Error "format"
        "{0} is not a well-formed feature."
        "A feature is written like `Case=Nom`, `Number[psor]=Sing` or `PronType=Int,Rel`.";
    UnsortedFeatures "unsorted-features" 2 Error "format"
        "The features {0} are not sorted."
        "Features are in alphabetical order, ignoring case.";
    RepeatedFeature "repeated-feature" 2 Error "format"
        "The feature {1} occurs twice."
        "A feature occurs once, with commas between its values.";
    UnsortedFeatureValues "unsorted-feature-values" 2 Error "format"
        "The values of {1} are not sorted."
        "The values of a feature are in alphabetical order, ignoring case.";
    RepeatedFeatureValue "repeated-feature-value" 2 Error "format"
        "A value of {1} occurs twice."
        "The values of a feature are distinct.";
    InvalidDeprel "invalid-deprel" 2 Error "format"
        "The relation {0} of {1} is not well-formed."
        "A relation is in lowercase ASCII letters, with at most one subtype after a colon.";
    UnknownUdeprel "unknown-udeprel" 2 Error "u/dep/index"
        "The relation {0} of {1} is not universal."
        "The part before any colon is one of the 37 universal relations.";
    InvalidEdeprel "invalid-edeprel" 2 Error "u/overview/enhanced-syntax"
        "The enhanced relation {0} is not well-formed."
        "An enhanced relation is in lowercase, and has at most a subtype, a case marker and a case, as in `obl:arg:na:acc`.";
    UnknownEudeprel "unknown-eudeprel" 2 Error "u/overview/enhanced-syntax"
        "The enhanced relation {0} is not universal."
        "The part before any colon is a universal relation or `ref`.";
    UnsortedDeps "unsorted-deps" 2 Error "format"
        "The arcs {0} are not sorted by head."
        "The arcs in DEPS are in the order of their heads.";
    UnsortedDeps2 "unsorted-deps-2" 2 Error "format"
        "The arcs {0} are not sorted by relation."
        "Arcs with the same head are in the alphabetical order of their relations.";
    RepeatedDeps "repeated-deps" 2 Error "format"
        "An arc occurs twice in {0}."
        "The arcs in DEPS are distinct.";
    DepsSelfLoop "deps-self-loop" 2 Error "u/overview/enhanced-syntax"
        "{1} is its own enhanced head."
        "An enhanced arc joins two different nodes.";
    UnconnectedEgraph "unconnected-egraph" 2 Error "u/overview/enhanced-syntax"
        "No path in DEPS leads from the root to {1}."
        "The enhanced graph reaches every word and empty node.";
    EdepsOnlySometimes "edeps-only-sometimes" 2 Error "u/overview/enhanced-syntax"
        "This sentence differs from those before it in whether DEPS is filled."
        "Either every sentence of a treebank has an enhanced graph, or none has.";
    EmptyMisc "empty-misc" 2 Warning "misc"
        "MISC {0} has an empty entry."
        "One vertical bar separates two entries.";
    EmptyMiscKey "empty-misc-key" 2 Warning "misc"
        "The MISC entry {0} has no name."
        "A name precedes each `=`.";
    MiscExtraSpace "misc-extra-space" 2 Warning "misc"
        "The MISC entry {1} has whitespace around its name or value."
        "An entry is written `Name=value`.";
    MiscAttrTypo "misc-attr-typo" 2 Warning "misc"
        "{0} differs from a standard MISC name only in case."
        "Names such as `SpaceAfter` and `Gloss` are case-sensitive.";
    RepeatedMisc "repeated-misc" 2 Error "misc"
        "The MISC entry {1} occurs twice."
        "A standard entry has one value for each token.";
    MissingSentId "missing-sent-id" 2 Error "format"
        "This sentence has no ID."
        "Each sentence has a comment `# sent_id = …`.";
    InvalidSentId "invalid-sent-id" 2 Error "format"
        "{0} is not a well-formed ID comment."
        "A sentence ID is written `# sent_id = …`, with no whitespace in or after the ID.";
    MultipleSentId "multiple-sent-id" 2 Error "format"
        "{0} is a second ID of this sentence."
        "A sentence has one `sent_id`.";
    NonUniqueSentId "non-unique-sent-id" 2 Error "format"
        "An earlier sentence also has the ID {0}."
        "A `sent_id` is unique in its treebank.";
    SlashInSentId "slash-in-sent-id" 2 Error "format"
        "The ID {0} contains a slash."
        "A slash in a sentence ID is reserved for parallel treebanks.";
    InvalidParallelId "invalid-parallel-id" 2 Error "format"
        "{0} is not a well-formed parallel ID."
        "A parallel ID is written like `# parallel_id = pud/n01`, optionally followed by `/alt1`, `/part1` or `/alt1part1`.";
    MultipleParallelId "multiple-parallel-id" 2 Error "format"
        "{0} is a second parallel ID of this sentence."
        "A sentence has at most one `parallel_id`.";
    NonUniqueParallelId "non-unique-parallel-id" 2 Error "format"
        "An earlier sentence also has the parallel ID {0}."
        "Versions of one sentence are distinguished by `/alt1` or `/part1`.";
    ParallelIdAlt "parallel-id-alt" 2 Error "format"
        "The `alt` number of {0} is out of sequence."
        "If one version of a sentence has such a number, all have, counting from 1.";
    ParallelIdPart "parallel-id-part" 2 Error "format"
        "The `part` number of {0} is out of sequence."
        "If one part of a sentence has such a number, all have, counting from 1.";
    MultipleNewdoc "multiple-newdoc" 2 Error "format"
        "{0} starts a second document in this sentence."
        "A sentence has at most one `newdoc` comment.";
    MultipleNewpar "multiple-newpar" 2 Error "format"
        "{0} starts a second paragraph in this sentence."
        "A sentence has at most one `newpar` comment.";
    SpaceafterNewdocpar "spaceafter-newdocpar" 2 Error "format"
        "{0} follows a sentence that ends with `SpaceAfter=No`."
        "Whitespace separates paragraphs and documents.";
    MissingText "missing-text" 2 Error "format"
        "This sentence has no text comment."
        "Each sentence has a comment `# text = …`.";
    MultipleText "multiple-text" 2 Error "format"
        "{0} is a second text of this sentence."
        "A sentence has one `# text` comment.";
    EmptyText "empty-text" 2 Error "format"
        "The text comment is empty."
        "`# text` contains the sentence as it was written.";
    TextTrailingWhitespace "text-trailing-whitespace" 2 Error "format"
        "The text comment ends in whitespace."
        "`# text` ends with the last token.";
    TextFormMismatch "text-form-mismatch" 2 Error "format"
        "The token is {0}, but the text continues with {1}."
        "The forms and their `SpaceAfter` entries reproduce `# text`.";
    TextExtraChars "text-extra-chars" 2 Error "format"
        "No token corresponds to {0} at the end of the text."
        "The tokens cover all of `# text`.";
    MissingSpaceafter "missing-spaceafter" 2 Error "format"
        "No space follows {0} in the text."
        "A token that no space follows has `SpaceAfter=No` in MISC.";
    NospaceafterYes "nospaceafter-yes" 2 Error "misc"
        "`NoSpaceAfter=Yes` is obsolete."
        "A token that no space follows has `SpaceAfter=No`.";
    SpaceafterValue "spaceafter-value" 2 Error "misc"
        "{1} has an invalid value."
        "`SpaceAfter` is `No` or absent. Other whitespace is recorded in `SpacesAfter`.";
    SpaceafterEmptyNode "spaceafter-empty-node" 2 Error "format"
        "An empty node has {1}."
        "Empty nodes are not part of the text.";
    SpaceafterMwtNode "spaceafter-mwt-node" 2 Error "format"
        "A word inside a multiword token has {1}."
        "The entry belongs on the row of the token.";
    ZeroIsNotRoot "0-is-not-root" 3 Error "u/dep/root"
        "{1} has the head 0 and the relation {0}."
        "The word with the head 0 has the relation `root`.";
    RootIsNotZero "root-is-not-0" 3 Error "u/dep/root"
        "{1} has the relation {0} and depends on a word."
        "Only the word with the head 0 has the relation `root`.";
    EnhancedZeroIsNotRoot "enhanced-0-is-not-root" 3 Error "u/dep/root"
        "{1} has an enhanced arc {0} from 0."
        "An arc from 0 has the relation `root`.";
    EnhancedRootIsNotZero "enhanced-root-is-not-0" 3 Error "u/dep/root"
        "{1} has an enhanced arc {0} from a node."
        "Only an arc from 0 has the relation `root`.";
    EmptyNodeAfterEorphan "empty-node-after-eorphan" 3 Error "u/overview/enhanced-syntax"
        "The empty node {0} follows a use of `orphan` in DEPS."
        "A treebank that has empty nodes uses them for all gapping in DEPS.";
    EorphanAfterEmptyNode "eorphan-after-empty-node" 3 Error "u/overview/enhanced-syntax"
        "DEPS has {0}, although the treebank has empty nodes."
        "A treebank that has empty nodes uses them for all gapping in DEPS.";
    EdepsIdenticalToBasicTrees "edeps-identical-to-basic-trees" 3 Error "u/overview/enhanced-syntax"
        "DEPS only repeats HEAD and DEPREL throughout this treebank."
        "A treebank without enhancements has `_` in DEPS.";
    PronDetWithoutProntype "pron-det-without-prontype" 3 Warning "u/feat/PronType"
        "The {0} {1} has no `PronType`."
        "In a treebank with features, pronouns and determiners have that feature.";
    VerbformFinWithoutMood "verbform-fin-without-mood" 3 Warning "u/feat/Mood"
        "{1} has `VerbForm=Fin` and no `Mood`."
        "A finite form has a mood.";
    FixedWithoutExtpos "fixed-without-extpos" 3 Warning "u/feat/ExtPos"
        "{1} starts a fixed expression and has no `ExtPos`."
        "`ExtPos` on the first word of a fixed expression gives the part of speech of the whole.";
    FlatForeignUposFeats "flat-foreign-upos-feats" 3 Warning "u/dep/flat-foreign"
        "{1} is part of a `flat:foreign` expression."
        "Each of its words has the tag `X`, and `Foreign=Yes` as its only feature.";
    RelUposAdvmod "rel-upos-advmod" 3 Error "u/dep/advmod"
        "{1} is tagged {2} and has the relation {0}."
        "An `advmod` is an `ADV`, or else an `ADJ`, `CCONJ`, `DET`, `PART` or `SYM`. A nominal is an `obl`.";
    RelUposAux "rel-upos-aux" 3 Error "u/dep/aux_"
        "{1} is tagged {2} and has the relation {0}."
        "An `aux` is an `AUX`.";
    RelUposCase "rel-upos-case" 3 Error "u/dep/case"
        "{1} is tagged {2} and has the relation {0}."
        "A `case` is not an `ADJ`, `AUX`, `DET`, `NUM`, `PRON` or `PROPN`.";
    RelUposCc "rel-upos-cc" 3 Error "u/dep/cc"
        "{1} is tagged {2} and has the relation {0}."
        "A `cc` is not a nominal, an adjective, a determiner, a numeral, a verb or an interjection.";
    RelUposCop "rel-upos-cop" 3 Error "u/dep/cop"
        "{1} is tagged {2} and has the relation {0}."
        "A `cop` is an `AUX`, or else a `DET`, `PRON` or `SYM`.";
    RelUposDet "rel-upos-det" 3 Error "u/dep/det"
        "{1} is tagged {2} and has the relation {0}."
        "A `det` is a `DET` or a `PRON`.";
    RelUposExpl "rel-upos-expl" 3 Error "u/dep/expl"
        "{1} is tagged {2} and has the relation {0}."
        "An `expl` is a `PRON`, `DET` or `PART`.";
    RelUposFixed "rel-upos-fixed" 3 Error "u/dep/fixed"
        "{1} is tagged {2} and is part of a fixed expression."
        "A fixed expression is grammatical. The words of a name are joined by `flat`.";
    RelUposMark "rel-upos-mark" 3 Error "u/dep/mark"
        "{1} is tagged {2} and has the relation {0}."
        "A `mark` is not a nominal, an adjective, a determiner, a numeral, an auxiliary or an interjection.";
    RelUposNummod "rel-upos-nummod" 3 Error "u/dep/nummod"
        "{1} is tagged {2} and has the relation {0}."
        "A `nummod` is a `NUM`, or else a `NOUN` or `SYM`.";
    RelUposPunct "rel-upos-punct" 3 Error "u/dep/punct"
        "{1} is tagged {2} and has the relation {0}."
        "A `punct` is a `PUNCT`.";
    UposRelPunct "upos-rel-punct" 3 Error "u/dep/punct"
        "{1} is tagged {2} and has the relation {0}."
        "A `PUNCT` has the relation `punct`, unless it is the root.";
    RightToLeftAppos "right-to-left-appos" 3 Error "u/dep/appos"
        "{1} precedes its head {2} and has the relation {0}."
        "An apposition follows the nominal that it renames.";
    RightToLeftConj "right-to-left-conj" 3 Error "u/dep/conj"
        "{1} precedes its head {2} and has the relation {0}."
        "The first conjunct is the head of the others.";
    RightToLeftFixed "right-to-left-fixed" 3 Error "u/dep/fixed"
        "{1} precedes its head {2} and has the relation {0}."
        "The first word of a fixed expression is the head of the others.";
    RightToLeftFlat "right-to-left-flat" 3 Error "u/dep/flat"
        "{1} precedes its head {2} and has the relation {0}."
        "The first word of a flat expression is the head of the others.";
    RightToLeftGoeswith "right-to-left-goeswith" 3 Error "u/dep/goeswith"
        "{1} precedes its head {2} and has the relation {0}."
        "The first part of a split word is the head of the others.";
    TooManySubjects "too-many-subjects" 3 Error "u/dep/nsubj"
        "{1} is a further subject of {2}."
        "A predicate has one subject. The subject of an enclosing copular clause has the subtype `:outer`.";
    TooManyObjects "too-many-objects" 3 Error "u/dep/obj"
        "{1} is a further object of {2}."
        "A predicate has one `obj`. Another object is an `iobj`.";
    OblShouldBeNmod "obl-should-be-nmod" 3 Error "u/dep/nmod"
        "{1} is an {0} of the nominal {2}."
        "A nominal that modifies another is an `nmod`, unless that is a predicate.";
    OrphanParent "orphan-parent" 3 Warning "u/dep/orphan"
        "{1} is an `orphan` of a word with the relation {2}."
        "An orphan depends on the word that replaces an elided predicate, typically a `conj`.";
    LeafAuxCop "leaf-aux-cop" 3 Error "u/overview/syntax"
        "{1} depends on a word with the relation {2}."
        "Modifiers attach to the predicate, and not to its auxiliary or copula.";
    LeafCc "leaf-cc" 3 Error "u/overview/syntax"
        "{1} depends on a word with the relation {2}."
        "Modifiers attach to a conjunct, and not to its conjunction.";
    LeafClf "leaf-clf" 3 Error "u/dep/clf"
        "{1} depends on a word with the relation {2}."
        "Modifiers attach to the noun or numeral, and not to its classifier.";
    LeafDet "leaf-det" 3 Error "u/dep/det"
        "{1} depends on a word with the relation {2}."
        "Most modifiers attach to the noun, and not to its determiner.";
    LeafFixed "leaf-fixed" 3 Error "u/dep/fixed"
        "{1} depends on a word with the relation {2}."
        "Dependents attach to the first word of a fixed expression.";
    LeafGoeswith "leaf-goeswith" 3 Error "u/dep/goeswith"
        "{1} depends on a word with the relation {2}."
        "Dependents attach to the first part of a split word.";
    LeafMarkCase "leaf-mark-case" 3 Error "u/overview/syntax"
        "{1} depends on a word with the relation {2}."
        "Dependents attach to the content word, and not to its adposition or subordinator.";
    LeafPunct "leaf-punct" 3 Error "u/dep/punct"
        "{1} depends on a word with the relation {2}."
        "Only punctuation depends on punctuation.";
    FixedGap "fixed-gap" 3 Warning "u/dep/fixed"
        "{2} interrupts the fixed expression that starts with {1}."
        "Only punctuation separates the words of a fixed expression.";
    GoeswithGap "goeswith-gap" 3 Error "u/dep/goeswith"
        "The `goeswith` dependents of {0} do not directly follow it."
        "The parts of a split word are consecutive.";
    GoeswithNospace "goeswith-nospace" 3 Error "u/dep/goeswith"
        "No space separates {0} from the next part of its word."
        "`goeswith` joins parts that whitespace separates. Otherwise they are one token.";
    GoeswithMissingTypo "goeswith-missing-typo" 3 Error "u/dep/goeswith"
        "{1} starts a split word and lacks `Typo=Yes`."
        "In a treebank with features, the first part has that feature.";
    GoeswithLemma "goeswith-lemma" 3 Error "u/dep/goeswith"
        "{1} continues a split word and has the lemma {0}."
        "Only the first part has a lemma.";
    GoeswithUpos "goeswith-upos" 3 Error "u/dep/goeswith"
        "{1} continues a split word and has the tag {0}."
        "The later parts have the tag `X`.";
    GoeswithFeats "goeswith-feats" 3 Error "u/dep/goeswith"
        "{1} continues a split word and has the features {0}."
        "Only the first part has features.";
    GoeswithEdeps "goeswith-edeps" 3 Error "u/dep/goeswith"
        "{1} continues a split word and has the enhanced arcs {0}."
        "The only arc of a later part is its `goeswith`.";
    PunctIsNonproj "punct-is-nonproj" 3 Error "u/dep/punct"
        "The arc to {1} spans {2}, which its head does not dominate."
        "Punctuation attaches projectively.";
    PunctCausesNonproj "punct-causes-nonproj" 3 Error "u/dep/punct"
        "The arc to {1} crosses the arc to {2}."
        "Punctuation attaches so that it makes no other arc non-projective.";
    InvalidWordWithSpace "invalid-word-with-space" 4 Error "u/overview/tokenization"
        "{0} contains a space."
        "A form or lemma with a space matches an expression that is registered for its language.";
    UnknownLang "unknown-lang" 4 Warning "misc"
        "The validation data has no language {0}, so the features are not checked."
        "`Lang` is an ISO 639 code that is registered with UD.";
    MwtTypoRepeatedAtWord "mwt-typo-repeated-at-word" 4 Error "u/overview/typos"
        "Both {1} and its multiword token have `Typo`."
        "The feature marks either the token or its word.";
    FeatureUnknown "feature-unknown" 4 Error "u/feat/index"
        "The feature {0} is not documented for this language."
        "A feature is documented and registered before it is used.";
    FeatureNotPermitted "feature-not-permitted" 4 Error "u/feat/index"
        "The feature {0} is not permitted in this language."
        "A feature is enabled for a language before it is used.";
    FeatureValueUnknown "feature-value-unknown" 4 Error "u/feat/index"
        "{0} is not a documented value of {1} in this language."
        "A value is documented before it is used.";
    FeatureUposNotPermitted "feature-upos-not-permitted" 4 Error "u/feat/index"
        "The feature {0} is not permitted on {1} in this language."
        "A feature is registered for each tag that it occurs with.";
    FeatureValueUposNotPermitted "feature-value-upos-not-permitted" 4 Error "u/feat/index"
        "The value {0} of {1} is not permitted on {2} in this language."
        "A value is registered for each tag that it occurs with.";
    UnknownDeprel "unknown-deprel" 4 Error "ext-dep-index"
        "The relation {0} is not permitted in this language."
        "A relation or subtype is documented and registered before it is used.";
    UnknownEdeprel "unknown-edeprel" 4 Error "u/overview/enhanced-syntax"
        "The enhanced relation {0} is not permitted in this language."
        "The subtype and the case marker of an enhanced relation are registered before they are used.";
    AuxLemma "aux-lemma" 5 Error "u/pos/AUX_"
        "{0} is not an auxiliary in this language."
        "The lemma of an `AUX` is on its language's list of auxiliaries.";
    CopLemma "cop-lemma" 5 Error "u/dep/cop"
        "{0} is not a copula in this language."
        "The lemma of a `cop` is registered as a copula of its language.";
}
