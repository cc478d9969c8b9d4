import java.io.File;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import opennlp.tools.parser.Parse;
import opennlp.tools.parser.ParserModel;
import opennlp.tools.parser.chunking.Parser;
import opennlp.tools.parser.lang.en.HeadRules;
import opennlp.tools.postag.POSTagger;
import opennlp.tools.util.ObjectStreamUtils;
import opennlp.tools.util.Sequence;
import opennlp.tools.util.Span;
import opennlp.tools.util.model.ModelUtil;

/** OpenNLP's chunking parser with its default settings, from words and gold classes. */
public class OpenNlpParser {
    public static void main(String[] arguments) throws Exception {
        // OpenNLP logs to standard output, where the driver expects one number.
        PrintStream result = System.out;
        System.setOut(System.err);
        result.println(arguments[0].equals("train")
            ? train(Path.of(arguments[1]), new File(arguments[2]))
            : parse(new File(arguments[1]), Path.of(arguments[2]), Path.of(arguments[3])));
    }

    /** The time includes OpenNLP's tagger, which it always trains with the parser. */
    static double train(Path data, File file) throws Exception {
        var headRules = new HeadRules(Files.newBufferedReader(Path.of(System.getProperty("head.rules"))));
        var trees = ObjectStreamUtils.createObjectStream(readTrees(data));
        double start = cpuSeconds();
        ParserModel model = Parser.train("en", trees, headRules, ModelUtil.createDefaultTrainingParameters());
        double seconds = cpuSeconds() - start;
        model.serialize(file);
        return seconds;
    }

    static double parse(File model, Path sentences, Path output) throws Exception {
        var parser = new GoldClassParser(new ParserModel(model));
        List<Parse> trees = readTrees(sentences);
        List<StringBuffer> lines = new ArrayList<>();
        double start = cpuSeconds();
        for (Parse tree : trees) {
            var line = new StringBuffer();
            parser.reparse(tree.getTagNodes()).show(line);
            lines.add(line);
        }
        double seconds = cpuSeconds() - start;
        Files.write(output, lines);
        return seconds;
    }

    static List<Parse> readTrees(Path file) throws Exception {
        return Files.readAllLines(file).stream().map(Parse::parseParse).toList();
    }

    static double cpuSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    /** Stands in for its own tagger, so that it gets the same classes as the other parsers. */
    static class GoldClassParser extends Parser implements POSTagger {
        private String[] classes;

        GoldClassParser(ParserModel model) {
            super(model);
            tagger = this;
        }

        Parse reparse(Parse[] words) {
            classes = Arrays.stream(words).map(Parse::getType).toArray(String[]::new);
            var text = Arrays.stream(words).map(Parse::getCoveredText).toList();
            var spans = new Parse(String.join(" ", text), new Span(0, String.join(" ", text).length()), INC_NODE, 0, 0);
            int start = 0;
            for (int index = 0; index < words.length; index++) {
                int end = start + text.get(index).length();
                spans.insert(new Parse(spans.getText(), new Span(start, end), TOK_NODE, 0, index));
                start = end + 1;
            }
            return parse(spans);
        }

        public String[] tag(String[] words) {
            return classes;
        }

        public String[] tag(String[] words, Object[] context) {
            return classes;
        }

        public Sequence[] topKSequences(String[] words) {
            var sequence = new Sequence();
            for (String wordClass : classes) {
                sequence.add(wordClass, 1);
            }
            return new Sequence[] {sequence};
        }

        public Sequence[] topKSequences(String[] words, Object[] context) {
            return topKSequences(words);
        }
    }
}
