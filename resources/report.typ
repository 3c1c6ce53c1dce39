// Every text arrives as a JSON string, which Typst prints as it is and never evaluates.
#let data = json(bytes(sys.inputs.content))
#let accent = rgb("#1f5f99")
#let quiet = rgb("#5a646e")

#set document(title: data.title)
#set text(font: data.fonts, size: if data.compact { 8.5pt } else { 9.5pt }, lang: data.language)
#set par(leading: 0.7em)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 22mm, bottom: 20mm),
  header: context if data.framed and counter(page).get().first() > 1 {
    text(8pt, quiet)[#data.site #h(1fr) #data.title #data.number]
  },
  footer: context if data.framed {
    text(8pt, quiet)[#data.footer #h(1fr) #counter(page).display("1 / 1", both: true)]
  },
)
// Typst sets adjacent Chinese marks closer, and they overlap in a font that centres its brackets.
#show regex("）[，。、；：]"): marks => marks.text.clusters().join(h(0.01pt))
// A long name with no space in it would run off the page.
#show regex("[!-~]{28,}"): name => name.text.clusters().map(box).join()
#show "g/cm³": box // or a narrow head breaks at the slash
#show heading: set text(fill: accent)
#show heading: set block(above: if data.compact { 1em } else { 1.5em }, below: 0.8em)
#show figure.caption: set text(8.5pt, quiet)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: set block(sticky: true)

#let listing(item, last) = {
  // A short table stays on one page. A long one repeats its head, and cells of no width that
  // span its first and its last rows keep those together.
  show figure: set block(breakable: item.rows.len() > data.short)
  show table: set text(if item.small { 7.5pt } else { 8.5pt })
  let first = calc.min(item.rows.len(), data.first_rows)
  let loose = calc.max(item.rows.len() - if last { data.last_rows } else { data.short }, first)
  let together(rows) = if rows != () { (table.cell(rowspan: rows.len(), breakable: false, none), ..rows.flatten()) }
  figure(
    caption: item.caption,
    table(
      columns: (0pt, ..item.shares.map(share => share * 1fr)),
      align: (left, ..item.numeric.map(numeric => horizon + if numeric { right } else { left })),
      inset: (x: 5pt, y: if data.compact { 2.6pt } else { 3.6pt }),
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.3pt + luma(205) }),
      table.header(none, ..item.heads.map(strong)),
      ..together(item.rows.slice(0, first)),
      ..item.rows.slice(first, loose).map(row => (none, ..row)).flatten(),
      ..together(item.rows.slice(loose)),
    ),
  )
}

#let render(item, last: false) = if item.kind == "Heading" {
  if item.new_page { pagebreak(weak: true) }
  heading(level: item.level, item.text)
} else if item.kind == "Paragraph" {
  par(item.text)
} else if item.kind == "Bullets" {
  list(spacing: 0.9em, ..item.items)
} else if item.kind == "Callout" {
  let colour = rgb(item.colour)
  block(width: 100%, inset: 10pt, breakable: false, fill: colour.lighten(88%), stroke: (left: 3pt + colour), {
    text(12pt, strong(item.title))
    if item.text != "" { par(item.text) }
  })
} else if item.kind == "Facts" {
  grid(
    columns: if item.paired { (auto, 1fr) * 2 } else { (45mm, 1fr) },
    gutter: 8pt,
    ..item.pairs.map(((name, value)) => (text(quiet, name), value)).flatten(),
  )
} else if item.kind == "Listing" {
  listing(item, last)
} else if item.kind == "Picture" {
  figure(image(bytes(item.svg), format: "svg", width: 100%), caption: item.caption)
}

#let front() = {
  grid(
    columns: (1fr, auto),
    align: horizon,
    text(14pt, quiet, data.site),
    if data.logo != () { image(bytes(data.logo), height: 16mm, width: 50mm, fit: "contain") },
  )
  v(4mm)
  [#text(if data.compact { 16pt } else { 20pt }, accent, strong(data.title)) #h(1fr) #box(data.number)]
  v(-1.5mm)
  line(length: 100%, stroke: 1pt + accent)
  v(2mm)
  for item in data.cover { render(item) }
  block(breakable: false, table(
    columns: (auto, ..(1fr,) * data.signers.len()),
    rows: (auto, 7mm, 9mm, 7mm),
    align: horizon,
    stroke: 0.4pt + luma(150),
    [], ..data.signers,
    ..data.signature.map(name => (text(quiet, name), ([],) * data.signers.len())).flatten(),
  ))
}

// A long report is set in parts without head or foot, whose pages are then framed and numbered.
#if "parts" in data {
  for part in data.parts {
    for (number, headings) in part.pages.enumerate(start: 1) {
      page(background: image(part.file, page: number), {
        for (level, words) in headings { place(hide(heading(level: level, words))) }
      })
    }
  }
} else {
  counter(figure.where(kind: image)).update(data.figures)
  counter(figure.where(kind: table)).update(data.tables)
  if data.cover != none { front() }
  for (place, item) in data.body.enumerate() {
    let shown = render(item, last: place == data.body.len() - 1)
    if place in data.sticking and item.kind != "Heading" { block(sticky: true, width: 100%, shown) } else { shown }
  }
  // Each page's headings, for the bookmarks.
  if not data.framed {
    context {
      let found = query(heading).map(own => (own.location().page(), own.level, own.body.text))
      let on(number) = found.filter(own => own.first() == number).map(own => own.slice(1))
      [#metadata(range(1, counter(page).final().first() + 1).map(on)) <pages>]
    }
  }
}
