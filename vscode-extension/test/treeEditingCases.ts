/** The corpora of the tree editing tests, and each operation with its two gestures and its result. */

import type { TreeViewDriver } from "./treeViewDriver";

/** An operation, and the gestures that perform it. */
export interface EditingCase {
  name: string;
  /** The text of the node that the gesture starts on. */
  node: string;
  /** Key sequences, or after `@` the text of a node whose hint is typed. */
  keys: string[];
  /** A title from the context menu, followed by items to click, `@` targets and `=` text to type. */
  mouse: string[] | ((driver: TreeViewDriver) => Promise<void>);
  /** The replacements that turn the original file into the expected one. */
  changes: [string | RegExp, string][];
}

export interface EditingSuite {
  fileName: string;
  text: string;
  /** A word of the first sentence. */
  word: string;
  cases: EditingCase[];
}

/** Converts the spaces in each row to tabs, and each `~` to a space. */
const toRows = (text: string): string =>
  text.replace(/^\d.*$/gm, (row) => row.replaceAll(" ", "\t").replaceAll("~", " "));

const CONLLU_TEXT = `# text = Dogs saw big cats
1 Dogs dog NOUN _ _ 2 nsubj 2:nsubj _
2 saw see VERB _ _ 0 root 0:root _
3 big big ADJ _ _ 4 amod 4:amod _
4 cats cat NOUN _ _ 2 obj 2:obj _
4.1 gap _ _ _ _ _ _ 2:obj _

# text = Run
1 Run run VERB _ _ 0 root 0:root _

`;

const CONLLU_CASES: EditingCase[] = [
  {
    name: "reattach",
    node: "big",
    keys: ["m", "@Dogs"],
    mouse: (driver) => driver.dragNode("big", "Dogs"),
    changes: [["4 amod 4:", "1 amod 1:"]],
  },
  {
    name: "relabel",
    node: "big",
    keys: ["robj{Enter}"],
    mouse: async (driver) => {
      await driver.findNode("amod").dblclick();
      await driver.chooseItem("obj");
    },
    changes: [["amod 4:amod", "obj 4:obj"]],
  },
  {
    name: "set an attribute",
    node: "Dogs",
    keys: ["efeats{Enter}A=B{Enter}"],
    mouse: ["Set an attribute", "feats", "=A=B"],
    changes: [["NOUN _ _", "NOUN _ A=B"]],
  },
  {
    name: "insert an empty node",
    node: "saw",
    keys: ["Ix{Enter}"],
    mouse: ["Insert an empty element after", "=x"],
    changes: [["3 big", "2.1 x _ _ _ _ _ _ _ _\n3 big"]],
  },
  {
    name: "delete an empty node",
    node: "[gap]",
    keys: ["d"],
    mouse: ["Delete the empty element"],
    changes: [[/4\.1.*\n/, ""]],
  },
  {
    name: "add an enhanced arc",
    node: "big",
    keys: ["h", "@Dogs", "amod{Enter}"],
    mouse: ["Add an enhanced arc", "@Dogs", "amod"],
    changes: [["4:amod", "1:amod|4:amod"]],
  },
  {
    name: "remove an enhanced arc",
    node: "big",
    keys: ["H1"],
    mouse: ["Remove an enhanced arc", "4:amod"],
    changes: [["4:amod", "_"]],
  },
  {
    name: "split a word",
    node: "cats",
    keys: ["s3"],
    mouse: ["Split the word", "cat s"],
    changes: [
      [
        /4 cats.*\n4\.1/,
        "4 cat cat NOUN _ _ 2 obj 2:obj SpaceAfter=No\n5 s _ X _ _ 4 dep 4:dep _\n5.1",
      ],
    ],
  },
  {
    name: "merge words",
    node: "big",
    keys: ["j{Enter}"],
    mouse: ["Merge words", "@cats"],
    changes: [[/3 big[^]*4\.1/, "3 big~cats cat NOUN _ _ 2 obj 2:obj _\n3.1"]],
  },
  {
    name: "make a multiword token",
    node: "big",
    keys: ["M{Enter}{Enter}"],
    mouse: ["Make a multiword token", "@cats", "=bigcats"],
    changes: [
      ["3 big", "3-4 bigcats _ _ _ _ _ _ _ _\n3 big"],
      ["big cats", "bigcats"],
    ],
  },
  {
    name: "split the sentence",
    node: "big",
    keys: ["S"],
    mouse: ["Start a new sentence here"],
    changes: [
      [" big cats", ""],
      [
        /3 big[^]*?\n\n/,
        "\n# text = big cats\n1 big big ADJ _ _ 2 amod 2:amod _\n2 cats cat NOUN _ _ 0 root 0:root _\n2.1 gap _ _ _ _ _ _ 2:obj _\n\n",
      ],
    ],
  },
  {
    name: "merge sentences",
    node: "big",
    keys: ["J"],
    mouse: ["Merge with the next sentence"],
    changes: [
      ["big cats", "big cats Run"],
      [/\n# text = Run\n.*/, "5 Run run VERB _ _ 2 parataxis 2:parataxis _"],
    ],
  },
];

const PSD_TEXT = `( (IP-MAT (NP-SBJ (N Dogs-dog)) (VBD saw-see) (NP-OB1 (ADJ big-big) (N cats-cat)) (ADVP *T*) (ADV then-then)))

( (IP-IMP (VB Run-run)))
`;

const PSD_CASES: EditingCase[] = [
  {
    name: "reattach",
    node: "big",
    keys: ["m", "@IP-MAT"],
    mouse: (driver) => driver.dragNode("big", "IP-MAT"),
    changes: [["(NP-OB1 (ADJ big-big)", "(ADJ big-big) (NP-OB1"]],
  },
  {
    name: "relabel",
    node: "NP-OB1",
    keys: ["rnp-sbj{Enter}"],
    mouse: ["Relabel", "NP-SBJ"],
    changes: [["NP-OB1", "NP-SBJ"]],
  },
  {
    name: "toggle a function tag",
    node: "NP-OB1",
    keys: ["t1"],
    mouse: ["Toggle a function tag", "OB1"],
    changes: [["NP-OB1", "NP"]],
  },
  {
    name: "set an attribute",
    node: "saw",
    keys: ["e2saw{Enter}"],
    mouse: ["Set an attribute", "lemma", "=saw"],
    changes: [["saw-see", "saw-saw"]],
  },
  {
    name: "wrap",
    node: "saw",
    keys: ["w", "@NP-OB1", "IP-IMP{Enter}"],
    mouse: ["Wrap in a phrase", "@cats", "IP-IMP"],
    changes: [[/\(VBD.*cats-cat\)\)/, "(IP-IMP $&)"]],
  },
  {
    name: "unwrap",
    node: "NP-SBJ",
    keys: ["u"],
    mouse: ["Unwrap"],
    changes: [["(NP-SBJ (N Dogs-dog))", "(N Dogs-dog)"]],
  },
  {
    name: "insert an empty element",
    node: "saw",
    keys: ["i1"],
    mouse: ["Insert an empty element before", "ADVP *T*"],
    changes: [["(VBD", "(ADVP *T*) (VBD"]],
  },
  {
    name: "delete an empty element",
    node: "*T*",
    keys: ["{Delete}"],
    mouse: ["Delete the empty element"],
    changes: [["(ADVP *T*) ", ""]],
  },
  {
    name: "co-index",
    node: "*T*",
    keys: ["x", "@NP-SBJ"],
    mouse: ["Co-index with an antecedent", "@NP-SBJ"],
    changes: [
      ["NP-SBJ", "NP-SBJ-1"],
      ["*T*", "*T*-1"],
    ],
  },
  {
    name: "split a word",
    node: "cats",
    keys: ["scat s{Enter}"],
    mouse: ["Split the word", "cat s"],
    changes: [["(N cats-cat)", "(N cat$$-cat) (_ $$s-_)"]],
  },
  {
    name: "merge words",
    node: "big",
    keys: ["j{Enter}"],
    mouse: ["Merge words", "@cats"],
    changes: [["(ADJ big-big) (N cats-cat)", "(ADJ bigcats-big)"]],
  },
  {
    name: "split the sentence",
    node: "then",
    keys: ["S"],
    mouse: ["Start a new sentence here"],
    changes: [[" (ADV then", "))\n\n( (IP-MAT (ADV then"]],
  },
  {
    name: "merge sentences",
    node: "then",
    keys: ["J"],
    mouse: ["Merge with the next sentence"],
    changes: [["))\n\n( (IP-IMP (VB Run-run)))", ") (IP-IMP (VB Run-run)))"]],
  },
];

const WCA_TEXT = "the art shift\ndog n shift reduce np\nran v shift reduce snt\n";

const WCA_CASES: EditingCase[] = [
  {
    name: "reattach",
    node: "ran",
    keys: ["m{Enter}"],
    mouse: (driver) => driver.dragNode("ran", "np"),
    changes: [
      ["reduce np", "reduce @np"],
      ["reduce snt", "reduce np unary snt"],
    ],
  },
  {
    name: "relabel",
    node: "np",
    keys: ["rsnt{Enter}"],
    mouse: ["Relabel", "snt"],
    changes: [["reduce np", "reduce snt"]],
  },
  {
    name: "wrap",
    node: "ran",
    keys: ["w{Enter}np{Enter}"],
    mouse: ["Wrap in a phrase", "@ran", "np"],
    changes: [["reduce snt", "unary np reduce snt"]],
  },
  {
    name: "unwrap",
    node: "np",
    keys: ["u"],
    mouse: ["Unwrap"],
    changes: [["reduce np", "reduce @snt"]],
  },
];

export const SUITES: EditingSuite[] = [
  { fileName: "a.conllu", text: CONLLU_TEXT, word: "saw", cases: CONLLU_CASES },
  { fileName: "b.psd", text: PSD_TEXT, word: "saw", cases: PSD_CASES },
  { fileName: "c.wca", text: WCA_TEXT, word: "dog", cases: WCA_CASES },
];

/** Returns the content of the file of `suite` after `changes`. */
export function buildFileText(suite: EditingSuite, changes: EditingCase["changes"] = []): string {
  const text = changes.reduce(
    (text, [pattern, replacement]) => text.replace(pattern, replacement),
    suite.text,
  );
  return suite.fileName.endsWith(".conllu") ? toRows(text) : text;
}
