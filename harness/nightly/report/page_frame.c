// What every page of ours has in common.
#include "harness/nightly/report/page_parts.h"

static const char style[] =
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1b2330;--dim:#5d6878;"
    "--line:#dde1e8;--well:#f0f2f6;--good:#1a7f4b;--bad:#c62f3b;--warn:#a15c00;--info:#3767c8}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12161c;--card:#1b212a;--ink:#e4e8ee;"
    "--dim:#9aa5b4;--line:#303946;--well:#242c37;--good:#4cc488;--bad:#ff7580;--warn:#eab04f;"
    "--info:#7ea6f7}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:1120px;padding:24px 20px 48px;background:var(--page);"
    "color:var(--ink);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0;font-size:34px;line-height:1.2;color:var(--tone)}\n"
    "h2{margin:32px 0 10px;font-size:19px}\n"
    "h3{margin:14px 0 6px;font-size:12px;letter-spacing:.05em;text-transform:uppercase;"
    "color:var(--dim)}\n"
    "p,ul{margin:6px 0}\n"
    "code,pre{font:13px/1.5 ui-monospace,monospace}\n"
    "pre{margin:4px 0;padding:8px 12px;border-radius:6px;background:var(--well);max-height:22em;"
    "overflow:auto;white-space:pre-wrap}\n"
    "pre.command{user-select:all}\n"
    ".pass,.fixed{--tone:var(--good)}\n"
    ".diverged,.new{--tone:var(--bad)}\n"
    ".error,.incomplete,.illegal,.known{--tone:var(--warn)}\n"
    ".waived,.unchecked,.unsupported{--tone:var(--dim)}\n"
    ".dim,footer,figcaption{color:var(--dim)}\n"
    "footer{margin-top:32px;font-size:13px}\n"
    "header,.card,.figures div{background:var(--card);border:1px solid var(--line);"
    "border-radius:10px}\n"
    "header{padding:20px 24px;border-left:8px solid var(--tone)}\n"
    "header p.lead{font-size:19px}\n"
    ".card{margin:10px 0;padding:12px 18px;overflow-x:auto}\n"
    ".figures{display:grid;gap:10px;margin-top:10px;"
    "grid-template-columns:repeat(auto-fit,minmax(150px,1fr))}\n"
    ".figures div{padding:10px 16px;color:var(--dim);font-size:13px}\n"
    ".figures b{display:block;font-size:23px;color:var(--ink)}\n"
    ".badge{display:inline-block;margin-right:8px;padding:0 9px;border:1px solid;border-radius:9px;"
    "color:var(--tone);font-size:12px;font-weight:600;white-space:nowrap}\n"
    "summary{cursor:pointer}\n"
    "header dl{margin-top:12px;font-size:13px}\n"
    ".line,.row>summary{display:grid;gap:0 14px;align-items:baseline;padding:7px 0;"
    "grid-template-columns:6.5em minmax(0,5fr) 4em minmax(0,2fr) minmax(0,5fr)}\n"
    ".line,.row,.file{border-top:1px solid var(--line)}\n"
    ".heads{border:0;color:var(--dim)}.heads>*{font-size:13px}\n"
    ".line>*,.row:not([open])>summary>*{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}"
    "\n"
    ".row>summary code,.line code{font-weight:600}\n"
    ".row>summary:hover,.file>summary:hover{background:var(--well)}\n"
    ".row>summary>:first-child::before,.file>summary>:first-child::before{content:'\\25b8  "
    "';color:var(--dim)}\n"
    "[open]:is(.row,.file)>summary>:first-child::before{content:'\\25be  '}\n"
    ".line>:first-child{padding-left:12px}\n"
    ".row>div{padding:0 0 14px 14px}\n"
    ".file>summary{display:grid;gap:0 14px;grid-template-columns:1fr auto 7em;padding:5px 0}\n"
    "@media(max-width:700px){body{padding:12px 10px}header{padding:14px}.card{padding:10px}"
    ".heads,.file .bar{display:none}.file>summary{grid-template-columns:1fr 7em}"
    ".line,.row>summary{grid-template-columns:7em minmax(0,1fr) auto}"
    ".line>:nth-child(2),.row>summary>:nth-child(2){grid-area:2/1/3/4;white-space:normal!important}"
    ".line>:nth-child(3),.row>summary>:nth-child(3){grid-area:1/3}"
    ".line>:nth-child(5),.row>summary>:nth-child(5){grid-area:3/1/4/4}"
    ".row>div{padding-left:0}}\n"
    "pre.report,pre.source{white-space:pre;max-height:32em}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:2px 16px;margin:0}\n"
    "dt{color:var(--dim)}dd{margin:0}\n"
    "table{width:100%;border-collapse:collapse}\n"
    "th,td{padding:5px 12px 5px 0;text-align:left;vertical-align:top}\n"
    "th{font-size:13px;font-weight:500;color:var(--dim);overflow-wrap:normal}\n"
    "td{border-top:1px solid var(--line)}\n"
    "td:first-child{min-width:12em}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}\n"
    "td.number,td.word{white-space:nowrap}td.holes{min-width:18em}\n"
    ".bar,.bar "
    "span{display:block}.bar{width:140px;height:8px;margin-top:8px;border-radius:4px;background:"
    "var(--line)}\n"
    ".bar span{height:8px;border-radius:4px;background:var(--tone)}\n"
    ".hole{display:inline-block;margin:1px 4px 1px 0;padding:0 5px;border-radius:4px;"
    "background:var(--well)}\n"
    "figure{margin:0;overflow-x:auto}figcaption{font-size:13px}\n"
    "svg{display:block;max-width:100%;height:auto}\n"
    "svg.timeline{min-width:700px}\n"
    "svg text{font:11px system-ui,sans-serif;fill:var(--dim)}\n"
    "svg text.op{fill:var(--card);font-weight:600;pointer-events:none}\n"
    "svg .lane{fill:var(--well)}svg .right{fill:var(--line)}\n"
    "svg .retired{fill:var(--info)}svg .flying{fill:var(--dim)}svg .wrong{fill:var(--bad)}\n"
    "svg .culprit{fill:var(--warn)}\n"
    "svg .seam{stroke:var(--card)}svg .marker{stroke:var(--bad);stroke-dasharray:4 3}\n";

void page_begin(const char *command, const char *tone, const char *heading, const char *lead,
                FILE *out) {
    print_markup(out,
                 "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
                 "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
                 "<meta http-equiv=Content-Security-Policy "
                 "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                 "<title>%s: lockstep %s</title>\n<style>\n",
                 heading, command);
    fputs(style, out);
    print_markup(out, "</style></head><body>\n<header class='%s'><h1>%s</h1><p class=lead>%s</p>",
                 tone, heading, lead);
}

void page_end(const char *version, FILE *out) {
    print_markup(out, "<footer>lockstep %s</footer></body></html>\n", version);
}

void page_print_figure(short_text value, const char *meaning, FILE *out) {
    print_markup(out, "<div><b>%s</b>%s</div>", value.text, meaning);
}

void page_print_bar(uint64_t part, uint64_t whole, FILE *out) {
    print_markup(out, "<span class='bar %s'><span style='width:%s'></span></span>",
                 part == whole ? "pass" : "incomplete", percent_text(part, whole).text);
}
