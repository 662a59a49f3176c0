package io.threadfirst.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** A parsed Markdown file. */
record Page(Path file, Node document) {
    /** Tests run in their module's folder. */
    static final Path REPOSITORY = Path.of("../..").toAbsolutePath().normalize();

    static Page read(Path file) throws IOException {
        return new Page(file, Parser.builder().build().parse(Files.readString(file)));
    }

    /** Returns the pages at the top of the repository and in {@code docs} and {@code benchmarks}. */
    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>();
        for (Path folder : List.of(REPOSITORY, REPOSITORY.resolve("docs"), REPOSITORY.resolve("benchmarks"))) {
            try (var files = Files.newDirectoryStream(folder, "*.md")) {
                for (Path file : files) {
                    pages.add(read(file));
                }
            }
        }
        return pages;
    }

    List<String> javaBlocks() {
        return nodes(FencedCodeBlock.class)
                .filter(block -> block.getInfo().equals("java"))
                .map(FencedCodeBlock::getLiteral)
                .toList();
    }

    List<String> linkTargets() {
        return Stream.concat(
                        nodes(Link.class).map(Link::getDestination),
                        nodes(Image.class).map(Image::getDestination))
                .toList();
    }

    List<String> anchors() {
        IdGenerator ids = IdGenerator.builder().build();
        return nodes(Heading.class)
                .map(heading -> TextContentRenderer.builder().build().render(heading))
                .map(title -> ids.generateId(title.strip()))
                .toList();
    }

    private <T> Stream<T> nodes(Class<T> type) {
        return tree(document).filter(type::isInstance).map(type::cast);
    }

    private static Stream<Node> tree(Node node) {
        return Stream.concat(
                Stream.of(node),
                Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext)
                        .flatMap(Page::tree));
    }

    @Override
    public String toString() {
        return REPOSITORY.relativize(file).toString();
    }
}
