"""Pairs of scenes for the elements' oracle. In each edit, `«a|b»` is `a` in the first scene and `b` in the second."""

import io
import json
import re

from PIL import Image

from support.projects import page

BOX = "width:40px;height:40px;background:red"
AT = f"{BOX};position:absolute"
RUN = "<script>"
"""What follows this in a scene runs one frame after its markup is in place."""

VISIBLE = [
    "<table border=1><tr><td width=40>«X|»<td width=40>«|X»</table>",
    "<p style='color:«red|blue»'>7",
    "<p style='font-family:«serif|monospace»'>7",
    "<p style='text-decoration:«none|underline»'><b>7</b>",
    f"<div style='{AT};left:«1|2»px'></div>",
    f"<div style='{BOX};visibility:«visible|hidden»'></div>",
    f"<div style='opacity:«.5|.6»'><div style='{BOX}'></div></div>",
    f"<div style='filter:«none|blur(2px)»'><div style='{BOX}'></div></div>",
    f"<div style='{BOX};transform:scaleX(«1|-1»)'>R</div>",
    f"<div style='{BOX};border-radius:«0|9px»'></div>",
    f"<div style='height:20px;overflow:«visible|hidden»'><div style='{BOX}'></div></div>",
    f"<div style='{AT};z-index:«1|3»'></div><div style='{AT};background:blue;z-index:2'></div>",
    f"<div style='{BOX};transform:rotateY(180deg);backface-visibility:«visible|hidden»'></div>",
    "<img src=«red|blue».png>",
    f"<div style='{BOX};background:url(«red|blue».png)'></div>",
    "<style>p::after{content:'«a|b»'}</style><p>",
    f"<style>p::before{{content:'';{AT};left:«0|9px»}}</style><p>",
    "<style>p{counter-reset:n «1|2»}p::after{content:counter(n)}</style><p>",
    "<style>::placeholder{color:«red|blue»}</style><input placeholder=name>",
    "<u>a</u>«<u> </u>| »<u>b</u>",
    "<style>p::after{content:'x'}</style><p>a«|&nbsp;»</p>",
    "<ol start=«1|2»><li>a</ol>",
    "<progress value=.«2|6»></progress>",
    "<svg><path d='M0 0L40 40L«0 40|40 0»z'/></svg>",
    "<svg><linearGradient id=g><stop stop-color=«red|blue» /></linearGradient><circle r=30 fill='url(#g)'/></svg>",
    "<svg><symbol id=s><circle r=«20|30» /></symbol><use href='#s'/></svg>",
    f"<input id=e>{RUN}e.value='«a|b»'",
    f"<input id=e type=checkbox>{RUN}e.checked=«true|false»",
    f"<select id=e><option>a<option>b</select>{RUN}e.selectedIndex=«0|1»",
    f"<div id=e style='height:20px;overflow:hidden'>a<br>b<br>c</div>{RUN}e.scrollTop=«0|9»",
    f"<p id=e popover>a</p>{RUN}«|e.showPopover()»",
    f"<dialog id=e>a</dialog>{RUN}e.«show|showModal»()",
    f"<p id=e>a</p>{RUN}e.animate({{color:['«red|blue»','green']}},900)",
    f"<p id=e>a</p>{RUN}e.animate({{opacity:[1,0]}},900).currentTime=«0|500»",
    f"<p id=e>a</p>{RUN}e.style.opacity=«1|.5»",
    f"<div id=e><p>a</div>{RUN}e.style.color='«red|blue»'",
    f"<style>.on+p{{color:red}}</style><p id=e>a<p>b</p>{RUN}e.className='«on|off»'",
    f"<style>div:has(.on) b{{color:red}}</style><div><p><i id=e></i></p><b>b</b></div>{RUN}e.className='«on|off»'",
    f"<style id=e></style><p>a</p>{RUN}e.sheet.insertRule('p{{color:«red|blue»}}')",
    f"<style id=e>p{{}}</style><p>a</p>{RUN}e.sheet.cssRules[0].style.color='«red|blue»'",
    f"<style id=e>p{{color:red}}</style><p>a</p>{RUN}e.sheet.disabled=«true|false»",
    f"<p>a</p>{RUN}s=new CSSStyleSheet;s.replaceSync('p{{color:«red|blue»}}');document.adoptedStyleSheets.push(s)",
    f"<p id=e></p>{RUN}e.attachShadow({{mode:'closed'}}).innerHTML='<b>«a|b»</b>'",
    f"<iframe id=e></iframe>{RUN}e.contentDocument.body.innerHTML='<b>«a|b»</b>'",
]
HARMLESS = [
    "<svg><path d='«M4 4L20 4L20 20A6 6 0 0 1 9 20ZM30 30Q31 40 45 30|m4,4 16,0v16a6 6 0 01-11 0zm26 26q1 10 15 0»'/>",
    "<p «id=a class=b|data-x=1 aria-label=y»>7",
    f"<«div|section» style='{BOX}'>a",
    f"«|<div><div>»<div style='{BOX}'>a</div>",
    "a«|<p hidden>b</p><span></span><p style='position:absolute;left:-900px'>c»",
    "a<p style='position:absolute;opacity:0'>«a|b»",
    "<p>«one two|\n  one   two\n»</p>",
    "<p style='font:20px monospace'>«Score: 12|Score: <span>1</span>2»</p>",
    f"<div style='{AT};left:«0|50px»'></div><div style='{AT};left:«50px|0»'></div>",
    f"<div style='{AT};«left:8px|left:0;transform:translateX(8px)»'></div>",
    "«<p style='color:red'>|<style>p{--c:#f00;color:var(--c)}</style><p>»a",
    "<p style='font-family:«serif|no-such-font,serif»'>a",
    "<img src=«red|repacked».png>",
    f"<div style='{BOX};background:url(«red|renamed».png)'></div>",
    f"<div style='{BOX};background:url(«red|repacked».png)'></div>",
    "<svg><linearGradient id=«g|h»><stop stop-color=red /></linearGradient><circle r=30 fill='url(#«g|h»)'/></svg>",
]
FRAMES_PER_SCENE = 3


def _png(color, **settings):
    file = io.BytesIO()
    Image.new("RGB", (9, 9), color).save(file, "png", **settings)
    return file.getvalue()


def files_for(edits, side):
    """A game that shows one side of each edit in turn."""
    scenes = [re.sub(r"«(.*?)\|(.*?)»", rf"\{side + 1}", edit, flags=re.DOTALL).split(RUN) for edit in edits]
    script = f"""const scenes = {json.dumps(scenes)}; let n = 0;
        requestAnimationFrame(function tick() {{
          const [markup, script = ""] = scenes[Math.floor(n / {FRAMES_PER_SCENE})], step = n++ % {FRAMES_PER_SCENE};
          if (step === 0) {{ document.adoptedStyleSheets = []; stage.innerHTML = markup; }}
          if (step === 1) Function(script)();
          requestAnimationFrame(tick);
        }});"""
    images = {"red.png": _png("red"), "renamed.png": _png("red"), "blue.png": _png("blue")}
    return {"index.html": page(script, "<div id=stage></div>"), "repacked.png": _png("red", compress_level=0), **images}
