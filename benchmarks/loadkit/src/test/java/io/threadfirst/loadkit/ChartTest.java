package io.threadfirst.loadkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ChartTest {
    private static Document parse(String svg) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(svg)));
    }

    private static double width(NodeList rects, int index) {
        return Double.parseDouble(((Element) rects.item(index)).getAttribute("width"));
    }

    @Test
    void barsAreInProportionAndTextStaysText() throws Exception {
        Document chart = parse(new BarChart("<a> & b", "")
                .panel(
                        "panel",
                        "ms",
                        List.of(new BarChart.Bar("x", Tone.OURS, 4, 4, 4), new BarChart.Bar("y", Tone.PEER, 1, 1, 1)))
                .toSvg(1));

        NodeList rects = chart.getElementsByTagName("rect");
        assertThat(width(rects, 1)).isEqualTo(4 * width(rects, 2));
        assertThat(chart.getElementsByTagName("text").item(0).getTextContent()).isEqualTo("<a> & b");
    }

    @Test
    void aMissingValueBreaksTheLine() {
        String svg = new TimeChart("title", 1)
                .panel("ms", new TimeChart.Line("x", Tone.OURS, List.of(0.0, 0.0, Double.NaN, 0.0)))
                .toSvg();

        assertThat(svg).doesNotContain("NaN").containsPattern("d='M[^M']+M[^M']+' fill='none'");
    }
}
