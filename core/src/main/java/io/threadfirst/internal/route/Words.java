package io.threadfirst.internal.route;

import java.util.Locale;
import java.util.Set;

/** Tells by its look whether a segment could be a fixed word of a route, rather than an id or a token. */
final class Words {
    static final int LONGEST = 32;

    /** Up to this length, a word may be an abbreviation such as {@code API}, {@code i18n} or {@code v1beta1}. */
    private static final int SHORT = 7;

    private static final int MOST_DIGITS = 2;
    private static final int MOST_LETTERS_IN_A_ROW = 20;
    private static final int MOST_CONSONANTS_IN_A_ROW = 5;
    private static final int SHORTEST_HEX = 6;
    private static final int VOWELS =
            "aeiouy".chars().map(vowel -> 1 << (vowel - 'a')).sum();

    private static final Set<String> BEFORE_A_VALUE = Set.of("""
            u user users accounts customer customers member members people profile profiles org orgs organizations
            team teams tenant tenants activate confirm invite invites keys reset reset-password password-reset
            secrets sessions share token tokens unsubscribe verify assets files images static
            """.split("\\s+"));

    private static final String[] USUAL = """
            count create current delete download export import info list login logout me new register search self
            settings signup status update upload
            """.split("\\s+");

    private Words() {}

    /** Returns whether the segment is a word that is an endpoint wherever it stands, also among names. */
    static boolean isUsual(String text, int from, int to) {
        for (String word : USUAL) {
            if (word.length() == to - from && text.startsWith(word, from)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether what follows this word is likely to be a person, a secret or a file, however often it recurs. */
    static boolean precedesAValue(String word) {
        return BEFORE_A_VALUE.contains(word.toLowerCase(Locale.ROOT));
    }

    static boolean isWord(String text, int from, int to) {
        int length = to - from;
        if (length > LONGEST || isDigit(text.charAt(from))) {
            return false;
        }
        int digits = 0;
        int capitals = 0;
        int hex = 0;
        int marks = 0;
        int letterRun = 0;
        int consonantRun = 0;
        for (int at = from; at < to; at++) {
            char c = text.charAt(at);
            int letter = (c | 0x20) - 'a';
            if (letter >= 0 && letter < 26) {
                if (c < 'a') {
                    capitals++;
                    letterRun = 0;
                    consonantRun = 0;
                }
                hex += letter < 6 ? 1 : 0;
                consonantRun = (VOWELS >> letter & 1) == 0 ? consonantRun + 1 : 0;
                if (++letterRun > MOST_LETTERS_IN_A_ROW
                        || consonantRun > MOST_CONSONANTS_IN_A_ROW
                        || (length > SHORT && at > from && isDigit(text.charAt(at - 1)))) {
                    return false;
                }
                continue;
            }
            if (isDigit(c)) {
                digits++;
            } else if (c == '-' || c == '_' || c == '.') {
                marks++;
            } else {
                return false;
            }
            letterRun = 0;
            consonantRun = 0;
        }
        boolean isHex = length >= SHORTEST_HEX && hex + digits == length;
        return digits <= MOST_DIGITS
                && digits + marks < length
                && !isHex
                && (length <= SHORT || capitals * 3 <= length);
    }

    static int hash(String text, int from, int to) {
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = hash * 131 + text.charAt(at);
        }
        return hash;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
