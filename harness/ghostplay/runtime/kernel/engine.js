// Which engine shows the page, for what only one of them needs. A row may give any user agent, so that says nothing.

export const isFirefox = "mozInnerScreenX" in self;
export const isWebKit = "webkitConvertPointFromNodeToPage" in self;
export const isChromium = !isFirefox && !isWebKit;
