/** The part of the DOM that is used here. */
export interface DomNode {
  nodeType: number;
  nodeName: string;
  textContent: string;
  childNodes: DomNode[];
  getAttribute(name: string): string | null | undefined;
}

const TEXT_NODE = 3;
const BLOCKS = /^(P|DIV|BR|LI|TR|H[1-6]|BLOCKQUOTE|PRE|SECTION|ARTICLE|FIGCAPTION|DT|DD)$/i;

/** One paragraph a line. */
export function textOf(nodes: DomNode[]): string {
  const read = (node: DomNode): string => {
    if (node.nodeType === TEXT_NODE) return node.textContent.replace(/\s+/g, ' ');
    const inner = /^script$/i.test(node.nodeName) ? '' : node.childNodes.map(read).join('');
    return BLOCKS.test(node.nodeName) ? `\n${inner}\n` : /^T[DH]$/i.test(node.nodeName) ? `${inner} ` : inner;
  };
  return nodes
    .map(read)
    .join('\n')
    .split('\n')
    .map((line) => line.replace(/ +/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

/** What a tag says to machines, or else its text. */
export const valueOf = (node: DomNode): string =>
  node.getAttribute('datetime') ?? node.getAttribute('content') ?? textOf([node]);
