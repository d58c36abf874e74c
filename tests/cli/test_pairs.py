import pytest

from spacy_oov import InputError
from spacy_oov.cli.reports.pairs import Pairs, read_pairs


@pytest.mark.parametrize(
    "content",
    [
        "a\tb\t1.5\nc\td\t2\ne\tf\t3\n",
        "\ufeffa b 1.5\r\n\r\nc  d  2\r\ne f 3",
        "My pairs;;\nWord 1;Word 2;Score\na;b;1,5\nc;d;2\n;;\ne;f;3\n",
        'id,word1,word2,POS,length,SimLex999\n1,a,b,N,7,1.5\n2,"c",d,V,7,2\n3,e,f,N,7,3\n',
        "Ratings\n# a remark\nid,word1,word2,score\np1,a,b,1.5\np2,c,d,2\np3,e,f,3\n",
        "POS\tword1\tword2\tscore\nN\ta\tb\t1.5\nV\tc\td\t2\nN\te\tf\t3\n",
        "score\tword1\tpos1\tword2\n1.5\ta\tN\tb\n2\tc\tV\td\n3\te\tN\tf\n",
        "p1\ta\tb\tN\t1.5\np2\tc\td\tV\t2\np3\te\tf\tN\t3\n",
        "Word pairs of 2026\na b 1.5\n# version 2\nc d 2\ne f 3\n",
        "Similarity set 2\nword1 word2 score\na b 1.5\nc d 2\ne f 3\n",
    ],
)
def test_pairs(write, content):
    assert read_pairs(write("pairs.txt", content)) == Pairs(["a", "c", "e"], ["b", "d", "f"], [1.5, 2, 3])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\t1\nc\td\tn/a\ne\tf\t3\n", "line 2"),
        ("a\tb\nc\td\t2\ne\tf\t3\ng\th\t4\n", "line 1"),
        ("a,b,NaN\nc,d,2\ne,f,3\ng,h,4\n", "line 1"),
        ("a,b,1,5\nc,d,2,5\ne,f,3,0\n", "one score or two columns"),
        ("a\tb\tx\t1\nc\td\ty\t2\ne\tf\tz\t3\n", "cannot tell which columns"),
        ("just words\n", "no line with two words"),
    ],
)
def test_bad_pairs(write, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write("pairs.txt", content))
