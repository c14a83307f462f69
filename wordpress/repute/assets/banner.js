// <repute-banner>, the element of the shortcodes. Its shadow tree keeps the theme's styles out.
(() => {
  const SHIELD = "M12 2.5 4.5 5.5v6c0 4.6 3.1 8.3 7.5 10 4.4-1.7 7.5-5.4 7.5-10v-6z";
  const ICONS = {
    protect: `${SHIELD}M8.5 12l2.5 2.5 4.5-5`,
    trust: "M5 10.5h14V21H5zM8 10.5V7a4 4 0 0 1 8 0v3.5M12 14.5V17",
    community: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6M18 14.7c2.1 1 3.5 3 3.5 5.3",
    contributor: "M12 20.5S3.5 15.5 3.5 9a4.5 4.5 0 0 1 8.5-2 4.5 4.5 0 0 1 8.5 2c0 6.5-8.5 11.5-8.5 11.5z",
  };

  const TEMPLATE = `
    <style>
      :host { display: inline-block; max-width: 100%; vertical-align: middle; --tone: #1d5aa3; }
      :host([tone="trust"]) { --tone: #11694f; }
      :host([tone="community"]) { --tone: #5b3aa6; }
      :host([tone="contributor"]) { --tone: #a3400f; }
      :host([variant="banner"]), :host([data-in-column]) { display: block; }
      .badge, .stat { width: fit-content; }
      :host([hidden]), span:empty { display: none; }
      [part="box"] {
        display: flex; gap: .7em; align-items: center; padding: 1em 1.4em; border-radius: .6em;
        background: var(--tone); color: #fff; font-size: 1rem; line-height: 1.35; overflow-wrap: anywhere;
      }
      svg { flex: none; width: 2.2em; fill: none; stroke: currentColor; stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; }
      [part="value"] { font-weight: 700; }
      .badge { gap: .5em; padding: .35em .9em .35em .7em; border-radius: 1.2em; font-size: .8125rem; }
      .badge svg { width: 1.3em; }
      .badge [part="intro"] { margin-inline-end: .3em; padding-inline-end: .6em; border-inline-end: 1px solid; }
      :is(.stat, .shield) span:not(:empty), .banner [part="intro"]:not(:empty) { display: block; }
      :is(.stat, .shield) [part="intro"] { font-size: .8125em; }
      :is(.stat, .shield) [part="value"] { font-size: 2.2em; line-height: 1.15; }
      .stat, .banner { gap: 1.1em; }
      .banner { padding: 1.3em 1.6em; }
      .banner [part="intro"] { font-size: 1.25em; font-weight: 700; }
      .shield {
        flex-direction: column; gap: .3em; width: 9em; padding: 1.4em 1.3em 2.8em; text-align: center;
        border-radius: 50% 50% 50% 50% / 9% 9% 62% 62%;
      }
    </style>
    <div part="box">
      <svg part="icon" viewBox="0 0 24 24" aria-hidden="true"><path/></svg>
      <div><span part="intro"></span> <span part="value"></span> <span part="label"></span></div>
    </div>`;

  customElements.define("repute-banner", class extends HTMLElement {
    static observedAttributes = ["variant", "tone", "intro", "value", "label", "color", "background"];

    constructor() {
      super();
      this.attachShadow({ mode: "open" }).innerHTML = TEMPLATE;
    }

    // A block theme centres its column with automatic margins, which an inline box ignores.
    connectedCallback() {
      this.toggleAttribute("data-in-column", this.matches(".is-layout-constrained > *"));
    }

    attributeChangedCallback() {
      const attribute = (name) => this.getAttribute(name) ?? "";
      const part = (name) => this.shadowRoot.querySelector(`[part="${name}"]`);
      part("box").className = attribute("variant");
      part("box").style.color = attribute("color");
      part("box").style.backgroundColor = attribute("background");
      part("icon").firstChild.setAttribute("d", ICONS[attribute("tone")] ?? ICONS.protect);
      for (const name of ["intro", "value", "label"]) part(name).textContent = attribute(name);
    }
  });
})();
