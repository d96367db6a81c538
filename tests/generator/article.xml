<article xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:mml="http://www.w3.org/1998/Math/MathML">
<front>
  <journal-meta><journal-title>Journal of Made-Up Fixtures</journal-title></journal-meta>
  <article-meta>
    <article-id pub-id-type="doi">10.5555/fixture.7</article-id>
    <title-group><article-title>Growth of <italic>Lemna minor</italic> at 50% light</article-title><subtitle>A pond study</subtitle></title-group>
    <contrib-group>
      <contrib contrib-type="author"><name><surname>Firstname</surname><given-names>Zoë A.</given-names></name><xref ref-type="aff" rid="a2"/></contrib>
      <contrib contrib-type="author"><name><surname>Secondname</surname><given-names>Łukasz</given-names></name><email>second@example.org</email><xref ref-type="aff" rid="a1 a2"/></contrib>
    </contrib-group>
    <contrib-group content-type="editor"><contrib><name><surname>Editorname</surname></name></contrib></contrib-group>
    <aff id="a1"><label>1</label><institution>Pond Institute</institution><city>Northfield</city><country>Nowhere</country></aff>
    <aff id="a2"><sup>2</sup>Department of Weeds, Lake College, Southfield, Nowhere</aff>
    <pub-date><year>2021</year></pub-date><volume>12</volume><fpage>5</fpage><lpage>9</lpage>
    <permissions><license xlink:href="https://creativecommons.org/licenses/by/4.0/"><license-p>This article is under CC BY.</license-p></license></permissions>
    <abstract>
      <sec><title>Background</title><p>Duckweed covers ponds.</p></sec>
      <sec><title>Results</title><p>It fixed CO<sub>2</sub> at 10<sup>3</sup> sites.</p></sec>
    </abstract>
    <kwd-group><kwd>duckweed</kwd><kwd>shade</kwd></kwd-group>
  </article-meta>
</front>
<body>
  <sec><title>1. Introduction</title>
    <p>Ponds are shaded [<xref ref-type="bibr" rid="r1">1</xref>–<xref rid="r3">3</xref>], as <xref ref-type="table" rid="t1">Table 1</xref> shows.<xref ref-type="fn" rid="n1">a</xref></p>
    <p>The log says \input{paper} \end{document} $x$ #1 a_b ^^5c % and 漢 more.</p>
    <sec><title>Growth model</title>
      <p>The rate <inline-formula><mml:math><mml:msup><mml:mi>r</mml:mi><mml:mn>2</mml:mn></mml:msup></mml:math></inline-formula> obeys
        <disp-formula id="e1"><label>(1)</label><tex-math>n = \frac{a}{b}</tex-math></disp-formula>
        and never <inline-formula><tex-math>\def\x{y}\x</tex-math></inline-formula> or
        <disp-formula><tex-math>\input{paper}</tex-math></disp-formula> at all.</p>
      <sec><title>Assumptions</title>
        <list list-type="bullet"><list-item><p>Light is even.</p><list><list-item><p>Even at noon.</p></list-item></list></list-item></list>
      </sec>
    </sec>
  </sec>
  <sec><title>Findings</title>
    <p><bold>Shaded ponds</bold></p>
    <p>They grew slowly (<xref ref-type="fig" rid="f1">Figure 1</xref>).</p>
    <table-wrap id="t1"><label>Table 1</label><caption><p>Fronds by pond.</p></caption><table>
      <thead><tr><th rowspan="2">Pond</th><th colspan="2">Fronds</th></tr><tr><th>May</th><th>June</th></tr></thead>
      <tbody><tr><td>North</td><td>12</td><td/></tr><tr><td>South &amp; east</td><td>7</td><td>9</td></tr></tbody>
    </table></table-wrap>
    <fig id="f1"><label>Figure 1</label><caption><p>A pond.</p></caption></fig>
  </sec>
</body>
<back>
  <fn-group><fn id="n1"><label>a</label><p>Mostly by willows.</p></fn></fn-group>
  <ref-list>
    <ref id="r1"><element-citation><name><surname>Alpha</surname><given-names>AB</given-names></name><article-title>On ponds</article-title><source>Pond Letters</source><year>2001</year><volume>3</volume><fpage>10</fpage><lpage>19</lpage></element-citation></ref>
    <ref id="r2"><mixed-citation>Beta C. Weeds. 1999.</mixed-citation></ref>
    <ref id="r3"><mixed-citation>Gamma D. Shade \bye. 2005.</mixed-citation></ref>
  </ref-list>
</back>
</article>
